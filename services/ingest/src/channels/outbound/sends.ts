// What was sent to a channel that gives its messages ids. A user may later quote one, and the channel may report on it.
import { decodeJson, encodeJson, keyOf, messageKey, ownerOf, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import type { Reply } from '../../replies/sender.ts';
import type { AppChannel } from '../channel.ts';

/** One request to a channel. `requestIndex` is its position among its reply's requests, stored as `step`. */
export interface Send {
  reply: Reply;
  requestIndex: number;
  sentAt: number;
}

/** The template that asks a user to write is published as a reply with no text, marked in its address. */
export const isAnnouncement = ({ address }: Reply): boolean => address.isTemplate === true;

const keyFor = (replyId: string, requestIndex: number): string => keyOf('send', replyId, requestIndex);

export const sendKey = ({ reply, requestIndex }: Send): string => keyFor(reply.id, requestIndex);

/** What a channel echoes in its reports. Unlike the channel's own id, it is known before a report can arrive. */
export const sendTag = ({ reply, requestIndex }: Send): string => `${reply.id}:${requestIndex}`;

const messageHash = ({ app, channel }: Pick<Reply, 'app' | 'channel'>, id: string): string =>
  keyOf(app, channel, id);

/** Nothing is stored for a session that was deleted. */
export function saveSend({ store }: ServiceContext, send: Send, messageId?: string): Promise<void> {
  const { reply, requestIndex, sentAt } = send;
  const message = messageId === undefined ? null : messageHash(reply, messageId);
  return store.writeAs(ownerOf(reply), (tx) =>
    tx.write(sql`
      insert into ingest_sends (key, owner, session, reply, step, sent_at, message)
      select ${sendKey(send)}, owner, session, ${encodeJson(reply)}, ${requestIndex}, ${sentAt}, ${message}
      from ingest_messages where key = ${messageKey(reply, reply.messageId)} for share
      on conflict (key) do update set sent_at = excluded.sent_at, message = coalesce(excluded.message, ingest_sends.message)`),
  );
}

/** For a send that is saved already. It adds no row, so it cannot undo an erasure or a deletion. */
export async function saveMessageId({ db }: ServiceContext, send: Send, messageId: string): Promise<void> {
  const message = messageHash(send.reply, messageId);
  await db.run(sql`update ingest_sends set message = ${message} where key = ${sendKey(send)}`);
}

/** By its tag, or else by the channel's id for the message. With `to`, only among those that the user was sent. */
export async function findSend(
  db: Sql,
  { app, name }: AppChannel,
  { id = '', tag = '', to }: { id?: string; tag?: string; to?: UserIds },
): Promise<Send | undefined> {
  const [, replyId, requestIndex] = /^([\da-f-]{36}):(\d{1,6})\b/.exec(tag) ?? [];
  // Rows that release 0.2.0 stored have the hash of the id alone.
  const byId = sql`message in (${messageHash({ app, channel: name }, id)}, ${keyOf(id)}) and ${to ? sql`owner = ${userKey(to)}` : sql`true`}`;
  const sends = await findSends(db, replyId ? sql`key = ${keyFor(replyId, Number(requestIndex))}` : byId);
  return sends.find(({ reply }) => reply.app === app && reply.channel === name);
}

export async function findSends(db: Sql, which: Statement): Promise<Send[]> {
  const rows = await db.all<Omit<Send, 'reply'> & { reply: string }>(
    sql`select reply, step as request_index, sent_at from ingest_sends where ${which}`,
  );
  return rows.map((row) => ({ ...row, reply: decodeJson(row.reply) as Reply }));
}
