// What a user thought of a reply. It is kept in its message's row, and so is erased and expires with it.
import { type Feedback, messageKey, Refusal, type SessionIds } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { type MeasuredMessage, measureChange, thumbOf } from './measure.ts';
import { readMessage } from './messages.ts';

/** Replaces any earlier feedback. Feedback on a merged message is stored with the message that has the reply. */
export async function giveFeedback(
  { db, store }: ServiceContext,
  ids: SessionIds,
  id: string,
  feedback: Feedback,
  /** Commits with it, and is given the id of the message that has the reply. */
  also: (tx: Sql, messageId: string) => Promise<void>,
): Promise<void> {
  const { final, mergedInto: messageId = id } = await readMessage(db, ids, id);
  if (!final) throw new Refusal('turn-in-progress', 'This message has no reply to rate yet.');
  const given = { sessionId: ids.session, messageId, ...feedback, at: new Date().toISOString() };
  const key = messageKey(ids, messageId);
  await store.transaction(async (tx) => {
    const before = await tx.first<MeasuredMessage & { score: number | null }>(
      sql`select score, received_at, app_version, reply_to from ingest_messages where key = ${key} for update`,
    );
    if (!before) return;
    await tx.write(
      sql`update ingest_messages set score = ${feedback.score}, feedback = ${JSON.stringify(given)} where key = ${key}`,
    );
    tx.measure(...measureChange(ids.app, before, 'feedback', [before.score, feedback.score].map(thumbOf)));
    await also(tx, messageId);
  });
}
