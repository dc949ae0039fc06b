import { type Chore, type Retention, retentionChore, type ServiceContext, sql } from '@recado/platform';
import { deleteSession, lockSession } from './store.ts';

/** Deletes the sessions that nothing has been added to, and with a user's last one their `user:` state. */
export function expireSessions(context: ServiceContext, retention: Retention): Chore {
  const { db, mailbox } = context;
  return retentionChore<{ key: string; owner: string; updatedAt: number }>(
    context,
    retention,
    (app, before) => sql`
      select key, owner, updated_at from agent_sessions
      where app = ${app} and updated_at < ${before} and turn_id is null
        and not exists (select 1 from agent_outbox where closed_at is null and lane = key)
      limit 100`,
    ({ key, owner, updatedAt }) =>
      db.transaction(async (tx) => {
        const session = await lockSession(tx, key);
        if (session?.updatedAt !== updatedAt) return;
        await deleteSession(tx, key);
        await mailbox.outbox.forget(tx, owner, session.sessionId);
        await tx.run(sql`
          delete from agent_state where owner = ${owner} and not exists (select 1 from agent_sessions where owner = ${owner})`);
      }),
  );
}
