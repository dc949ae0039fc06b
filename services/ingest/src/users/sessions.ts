import { ownerOf, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { present } from './generations.ts';

/** Deletes the agent's log and what the session waits for, and with them all that a replay could make the session from. */
export async function deleteSession(context: ServiceContext, ids: SessionIds): Promise<void> {
  const ref = await present(context, ids);
  const { deleted } = await context.bus.ask('session.delete', ref);
  await context.store.writeAs(ownerOf(ref), async (tx) => {
    if (deleted) await tx.publish('session.deleted', { ...ref, ...deleted });
    await tx.run(sql`delete from ingest_messages where session = ${sessionKey(ids)} and outcome is not null`);
    await tx.run(sql`delete from ingest_sends where session = ${sessionKey(ids)}`);
    // The rows stay, so that a replay sets no trigger again.
    await tx.run(sql`
      update ingest_waits set wait = null, ended = 'withdrawn', changed_at = ${Date.now()}
      where session = ${sessionKey(ids)} and wait is not null`);
    // Without its row a message is replayed as nothing. A hand-off has no row, and would make the session anew.
    await tx.run(sql`
      delete from ingest_outbox
      where owner = ${userKey(ids)} and lane = ${sessionKey(ids)} and type = 'input.accepted' and closed_at is not null`);
  });
}
