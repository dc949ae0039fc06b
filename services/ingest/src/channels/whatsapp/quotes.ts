// WhatsApp gives only the id of a message that is quoted, so its words are looked up here.
import { type SessionIds, textOf } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import { readBody } from '../../inputs/bodies.ts';
import { findMessage } from '../../inputs/messages.ts';
import { replyMessages } from './messages.ts';
import { findSend } from './sends.ts';

/** Finds only messages of this session, whether the app or the user wrote them. */
export async function quotedWords(db: Sql, ids: SessionIds, id: string): Promise<string | undefined> {
  const send = await findSend(db, ids.app, id);
  if (send)
    return send.reply.user === ids.user ? replyMessages(send.reply)[send.requestIndex]?.words : undefined;

  const message = await findMessage(db, ids, id);
  const body = message && (await readBody(db, { ...ids, seq: message.seq }));
  return body?.kind === 'message' ? textOf(body.parts, '\n') : undefined;
}
