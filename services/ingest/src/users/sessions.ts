import { setTimeout as sleep } from 'node:timers/promises';
import { eventLane, ownerOf, replyLane, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { markDeleted, recordHandoff } from '../handoffs/store.ts';
import { endRecipientsOf } from '../outreach/recipients.ts';
import { withGeneration } from './generations.ts';

/** How long a deletion waits for outcomes that are on their way from the agent. */
const OUTCOMES_MS = 5_000;
const POLL_MS = 50;

/** Deletes the agent's log, and all that ingest holds of the session. A message that the agent has not begun stays. */
export async function deleteSession(context: ServiceContext, ids: SessionIds): Promise<void> {
  const { db, bus, store } = context;
  const ref = await withGeneration(context, ids);
  const session = sessionKey(ids);
  const { deleted, doneSeq } = await bus.ask('session.delete', ref);

  const unrecorded = sql`session = ${session} and seq <= ${doneSeq} and outcome is null`;
  const deadline = Date.now() + OUTCOMES_MS;
  while (Date.now() < deadline && (await db.first(sql`select 1 from ingest_messages where ${unrecorded}`)))
    await sleep(POLL_MS);

  await store.writeAs(ownerOf(ref), async (tx) => {
    if (deleted) await tx.publish('session.deleted', { ...ref, ...deleted });
    await endRecipientsOf(tx, sql`(${unrecorded}) or (session = ${session} and held_until is not null)`);
    await tx.write(sql`delete from ingest_messages where ${unrecorded}`);
    // This waits for a hand-off that is being recorded at this moment, so that its event is deleted too.
    await recordHandoff(tx, { ...ref, seq: doneSeq });
    await store.deleteSession(tx, session);
    await markDeleted(tx, ref, doneSeq);
    for (const lane of [replyLane(ids), eventLane(session)])
      await store.discardFacts(tx, { owner: userKey(ids), lane });
  });
  bus.notify('appended', session, {});
}
