// What time does to a hand-off: a long wait becomes a problem, and after a long silence the agent takes over.
import { type Problem, problem, type SessionIds } from '@recado/contracts';
import { type Apps, type PeriodicJob, type Sql, type Statement, sql } from '@recado/platform';
import { acceptControl } from '../inputs/controls.ts';
import { lockOrder } from '../inputs/order.ts';
import { IS_OPEN } from './store.ts';

/** One for each app in which someone has waited for longer than this. */
export async function findLongWaits(db: Sql, limitMs: number): Promise<Problem[]> {
  const apps = await db.all<{ app: string; count: number; since: number }>(sql`
    select app, count(*) as count, min(waiting_since) as since from ingest_handoffs
    where ${IS_OPEN} and waiting_since <= ${Date.now() - limitMs} group by app`);
  return apps.map(({ app, count, since }) =>
    problem('handoff', `In the app "${app}", ${count} user(s) have waited too long for a person`, since),
  );
}

/** The hand-offs of these apps that the clock will end, each with its `return_at`. It follows today's settings, however old they are. */
export function timedHandoffs(apps: Apps, names: string[]): Statement {
  const delays = names.flatMap((app) => {
    const seconds = apps.get(app)?.returnAfterSeconds;
    return seconds ? { app, ms: Math.ceil(seconds * 1000) } : [];
  });
  return sql`(
    select owner, session, app, user_id, session_id, quiet_since, quiet_since + ms as return_at from ingest_handoffs
    join unnest(${delays.map(({ app }) => app)}::text[], ${delays.map(({ ms }) => ms)}::bigint[]) as delay (name, ms)
      on name = app
    where ${IS_OPEN} and quiet_since is not null) as timed`;
}

/** The hand-back takes its place in the session's order. If a person's reply is before it there, the agent passes over it. */
export function returnJob(apps: Apps): PeriodicJob {
  const due = (names: string[]): Statement =>
    sql`${timedHandoffs(apps, names)} where return_at <= ${Date.now()}`;
  return {
    async find(db, notYetFound) {
      const open = await db.all<{ app: string }>(
        sql`select distinct app from ingest_handoffs where ${IS_OPEN}`,
      );
      const timed = open.map(({ app }) => app).filter((app) => apps.get(app)?.returnAfterSeconds);
      if (timed.length === 0) return [];
      return db.all(sql`
        select owner, session as lane, app, user_id as user, session_id as session
        from ${due(timed)} and ${notYetFound(sql`timed.session`)}`);
    },
    run: (task) =>
      task.complete(async (tx) => {
        const { app = '', lane, owner } = task.data;
        await lockOrder(tx, lane);
        await tx.run(sql`select 1 from ingest_handoffs where session = ${lane} for update`);
        const row = await tx.first<SessionIds & { quietSince: number }>(sql`
          select app, user_id as user, session_id as session, quiet_since from ${due([app])} and timed.session = ${lane}`);
        if (!row) return;
        // This stops the clock until the agent next announces the hand-off.
        await tx.write(sql`update ingest_handoffs set quiet_since = null where session = ${lane}`);
        const { quietSince, ...ids } = row;
        await acceptControl(tx, ids, owner.generation, 'handback', { why: 'timed_out', quietSince });
      }),
  };
}
