// `retentionDays`: a periodic job for each table that declares an expiry.
import type { ServiceName } from '@recado/contracts';
import { DAY_MS } from '@recado/text';
import type { Apps } from '../apps/registry.ts';
import { list, type Statement, sql } from '../database/sql.ts';
import { hasUnreceived } from '../store/outbox.ts';
import { type Expiry, holdsUserData, isDeletable, type Table } from '../store/tables.ts';
import type { ServiceContext } from './definition.ts';
import type { Found, PeriodicJob } from './periodic.ts';
import { RetryLater } from './settle.ts';
import type { Task } from './task.ts';

const ROWS_PER_TASK = 100;
/** With more apps, they take turns, so that a sweep costs the same however many there are. */
const APPS_PER_SWEEP = 100;

/** Rows of the app from before this time have expired. */
export function expiryOf(apps: Apps, app = ''): number {
  const days = apps.get(app)?.retentionDays;
  return days ? Math.max(0, Math.floor(Date.now() - days * DAY_MS)) : 0;
}

/** Each call gives the next of the apps that have `retentionDays`, in groups that have the same. */
function takingTurns(apps: Apps): () => string[][] {
  let waiting: string[] = [];
  return () => {
    if (waiting.length === 0) waiting = apps.names().filter((app) => apps.get(app)?.retentionDays);
    const byDays = new Map<number, string[]>();
    for (const app of waiting.splice(0, APPS_PER_SWEEP)) {
      const days = apps.get(app)?.retentionDays;
      if (days) byDays.set(days, [...(byDays.get(days) ?? []), app]);
    }
    return [...byDays.values()];
  };
}

export function expiryJobs(
  service: ServiceName,
  tables: Table[],
  { apps, db, store, jobs }: ServiceContext,
): Record<string, PeriodicJob> {
  function jobFor(table: Table & { owner?: string }, expiry: Expiry): PeriodicJob {
    const { age, where = sql`true`, sessionId, set, remove } = expiry;
    const name = sql.id(table.name);
    const column = (column: string): Statement => sql`${name}.${sql.id(column)}`;
    const owner = column(table.owner ?? 'owner');
    const lane = column(expiry.lane ?? table.owner ?? 'owner');
    const app = column(table.app ?? 'app');
    const nextApps = takingTurns(apps);
    const session = sessionId ? sql`, ${column(sessionId)} as session` : sql``;

    // A row waits until the facts of its lane are received, since they may refer to it.
    function hasExpired(alike: string[]): Statement {
      const before = expiryOf(apps, alike[0]);
      return sql`${app} in ${list(alike)} and ${owner} is not null and (${where}) and ${isDeletable(table)}
        and ${typeof age === 'string' ? sql`${column(age)} < ${before}` : age(db, before)}
        and not ${hasUnreceived(service, lane)}`;
    }

    /** Each row has its own commit, so that one which fails holds back no other. */
    async function removeEach(task: Task<'periodic.due'>, isDue: Statement): Promise<void> {
      const key = column(table.key ?? 'key');
      const rows = await db.all<{ id: number; session?: string }>(
        sql`select ${key} as id ${session} from ${name} where ${isDue} order by ${key} limit ${sql.lit(ROWS_PER_TASK)}`,
      );
      const failures: unknown[] = [];
      for (const row of rows) {
        const { owner } = task.data;
        if (row.session) await jobs.forget(owner.key, { session: row.session });
        const removing = task.commit(async (tx) => {
          await store.outbox.discard(tx, sql`owner = ${owner.key} and session = ${row.session ?? ''}`);
          await remove?.(tx, owner, row.id);
        });
        await removing.catch((error: unknown) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
      if (rows.length === ROWS_PER_TASK) throw new RetryLater('More rows have expired', 0);
    }

    return {
      isBulk: true,
      async find(polling, notYetFound) {
        const finding = nextApps().map((alike) =>
          polling.all<Found>(sql`
            select distinct ${app} as app, ${owner} as owner, ${lane} as lane ${remove ? sql`` : session} from ${name}
            where ${hasExpired(alike)} and ${notYetFound(lane)}`),
        );
        return (await Promise.all(finding)).flat();
      },

      async run(task) {
        const { data } = task;
        const isDue = sql`${owner} = ${data.owner.key} and ${lane} = ${data.lane} and ${hasExpired([data.app ?? ''])}`;
        if (remove) return removeEach(task, isDue);
        if (data.session) await jobs.forget(data.owner.key, { session: data.session });
        await task.complete(async (tx) => {
          const count = await tx.run(
            set ? sql`update ${name} set ${set} where ${isDue}` : sql`delete from ${name} where ${isDue}`,
          );
          if (count === 0 || !expiry.endsSession) return;
          await store.deleteSession(tx, data.lane, 'expired');
          await store.discardFacts(tx, { owner: data.owner.key, session: data.session });
        });
      },
    };
  }

  return Object.fromEntries(
    tables.filter(holdsUserData).flatMap((table) => {
      const { name, expiry } = table;
      return typeof expiry === 'object' && 'age' in expiry ? [[`expire ${name}`, jobFor(table, expiry)]] : [];
    }),
  );
}
