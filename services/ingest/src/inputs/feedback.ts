// What a user thought of a reply. It is kept in its message's row, and so is erased and expires with it.
import { type Feedback, messageKey, Refusal, type SessionIds } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { readMessage } from './messages.ts';

/** Replaces any earlier feedback. Feedback on a merged message is stored with the message that has the reply. */
export async function giveFeedback(db: Sql, ids: SessionIds, id: string, feedback: Feedback): Promise<void> {
  const { final, mergedInto: messageId = id } = await readMessage(db, ids, id);
  if (!final) throw new Refusal('turn-in-progress', 'This message has no reply to rate yet.');
  const given = { sessionId: ids.session, messageId, ...feedback, at: new Date().toISOString() };
  await db.run(sql`
    update ingest_messages set score = ${feedback.score}, feedback = ${JSON.stringify(given)}
    where key = ${messageKey(ids, messageId)}`);
}
