// WhatsApp gives only the id of a message that is quoted. Its words are in the fact that is kept for replay.
import {
  messageKey,
  readFact,
  type SessionIds,
  type StoredFact,
  sessionKey,
  textOf,
  userKey,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { findMessage } from '../../inputs/messages.ts';
import { replyMessages } from './messages.ts';
import { findSend } from './sends.ts';

/** Of the session's own messages, the app's or the user's. */
export async function quotedWords(db: Sql, ids: SessionIds, id: string): Promise<string | undefined> {
  const send = await findSend(db, ids.app, id);
  if (send) return send.reply.user === ids.user ? replyMessages(send.reply)[send.step]?.words : undefined;

  const message = await findMessage(db, messageKey(ids, id));
  const stored =
    message &&
    (await db.first<StoredFact>(sql`
    select type, version, payload from ingest_outbox
    where owner = ${userKey(ids)} and lane = ${sessionKey(ids)} and seq = ${message.seq}`));
  const fact = stored && readFact(stored);
  return fact && 'parts' in fact.data ? textOf(fact.data.parts, '\n') : undefined;
}
