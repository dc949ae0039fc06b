// What was sent to WhatsApp or Chatwoot. A user may later quote it, and WhatsApp reports what became of it.
import { decodeJson, encodeJson, keyOf, messageKey, ownerOf } from '@recado/contracts';
import { type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import type { Reply } from '../replies/sender.ts';

/** One request to a channel. `requestIndex` is its position among its reply's requests, stored as `step`. */
export interface Send {
  reply: Reply;
  requestIndex: number;
  sentAt: number;
}

const keyFor = (replyId: string, requestIndex: number): string => keyOf('send', replyId, requestIndex);

export const sendKey = ({ reply, requestIndex }: Send): string => keyFor(reply.id, requestIndex);

/** WhatsApp echoes this tag in each status. Its own id will not do, since a status can arrive before we learn that id. */
export const sendTag = ({ reply, requestIndex }: Send): string => `${reply.id}:${requestIndex}`;

/** Called before the request, so that any status finds its send. Nothing is stored for a session that was deleted. */
export function saveSend({ store }: ServiceContext, send: Send): Promise<void> {
  const { reply, requestIndex, sentAt } = send;
  return store.writeAs(ownerOf(reply), (tx) =>
    tx.write(sql`
      insert into ingest_sends (key, owner, session, reply, step, sent_at)
      select ${sendKey(send)}, owner, session, ${encodeJson(reply)}, ${requestIndex}, ${sentAt}
      from ingest_messages where key = ${messageKey(reply, reply.messageId)} for share
      on conflict (key) do update set sent_at = excluded.sent_at`),
  );
}

/** Never throws, since the retry would send the message again. */
export async function saveMessageId(
  { db, log }: ServiceContext,
  send: Send,
  messageId: string,
): Promise<void> {
  await db
    .run(sql`update ingest_sends set message = ${keyOf(messageId)} where key = ${sendKey(send)}`)
    .catch((err: unknown) => log.warn({ err }, 'a message was sent, but its id was not stored'));
}

/** By its tag, or else by the channel's id for the message. */
export async function findSend(db: Sql, app: string, messageId: string, tag = ''): Promise<Send | undefined> {
  const [, replyId, requestIndex] = /^([\da-f-]{36}):(\d{1,6})\b/.exec(tag) ?? [];
  const [send] = await findSends(
    db,
    replyId ? sql`key = ${keyFor(replyId, Number(requestIndex))}` : sql`message = ${keyOf(messageId)}`,
  );
  return send?.reply.app === app ? send : undefined;
}

export async function findSends(db: Sql, which: Statement): Promise<Send[]> {
  const rows = await db.all<Omit<Send, 'reply'> & { reply: string }>(
    sql`select reply, step as request_index, sent_at from ingest_sends where ${which}`,
  );
  return rows.map((row) => ({ ...row, reply: decodeJson(row.reply) as Reply }));
}
