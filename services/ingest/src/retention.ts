import { type Chore, type Retention, retentionChore, type ServiceContext, sql } from '@recado/platform';

interface UsedSession {
  session: string;
  owner: string;
  sessionId: string;
  usedAt: number;
}

/** The session's last number stays, under its hash, so that a later message continues the agent's order. */
export function expireMessages(context: ServiceContext, retention: Retention): Chore {
  const { db, mailbox } = context;
  return retentionChore<UsedSession>(
    context,
    retention,
    (app, before) => sql`
      select session, owner, session_id, used_at from ingest_sequences as used
      where app = ${app} and used_at < ${before}
        and not exists (select 1 from ingest_messages where session = used.session and outcome is null)
        and not exists (select 1 from ingest_outbox where closed_at is null and lane = used.session)
      limit 100`,
    ({ session, owner, sessionId, usedAt }) =>
      db.transaction(async (tx) => {
        const stillUnused = await tx.run(sql`
          update ingest_sequences set session_id = null, used_at = null where session = ${session} and used_at = ${usedAt}`);
        if (!stillUnused) return;
        await tx.run(sql`delete from ingest_messages where session = ${session}`);
        await mailbox.outbox.forget(tx, owner, sessionId);
      }),
  );
}
