import {
  expiryOf,
  findExpired,
  type PeriodicJob,
  type Retention,
  type ServiceContext,
  type Statement,
  sql,
} from '@recado/platform';
import { AS_FOUND, deleteSession } from './store.ts';

/** The session has been idle since `before`, and every fact that it published has been received. */
const hasExpired = (before: number): Statement => sql`
  updated_at < ${before} and turn_id is null
  and not exists (select 1 from agent_outbox where closed_at is null and lane = key)`;

/** Expiring a user's last session also deletes their `user:` state. */
export function expireSessions({ db, store, jobs }: ServiceContext, retention: Retention): PeriodicJob {
  return {
    isBulk: true,
    find: (notYetFound) =>
      findExpired(
        db,
        retention,
        (app, before) =>
          sql`select ${AS_FOUND} from agent_sessions where app = ${app} and ${hasExpired(before)} and ${notYetFound(sql`agent_sessions.key`)}`,
      ),

    async run(task) {
      const { app, lane, session = '' } = task.data;
      const owner = task.data.owner.key;
      await jobs.forget(owner, { session });
      await task.complete(async (tx) => {
        const expired = sql`key = ${lane} and ${hasExpired(expiryOf(retention, app))}`;
        if (!(await tx.first(sql`select 1 from agent_sessions where ${expired} for update`))) return;
        await deleteSession(tx, lane);
        await store.outbox.forget(tx, owner, session);
        await tx.run(sql`
          delete from agent_state where owner = ${owner} and not exists (select 1 from agent_sessions where owner = ${owner})`);
      });
    },
  };
}
