// What was sent to WhatsApp, which may quote it or fail to deliver it later. A row only points at its reply's fact.
import { keyOf, ownerOf, readFact, type StoredFact, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import type { Reply } from '../../replies/deliver.ts';

/** One step of a reply, as it was taken. */
export interface Send {
  reply: Reply;
  step: number;
  sentAt: number;
}

type Pointer = { replyId: string; step: number; sentAt: number };

export const sendKey = ({ reply, step }: Send): string => keyOf('send', reply.id, step);

export const rowOf = (send: Send): Record<string, string | number> => ({
  key: sendKey(send),
  owner: userKey(send.reply),
  session: sessionKey(send.reply),
  replyId: send.reply.id,
  step: send.step,
  sentAt: send.sentAt,
});

/** WhatsApp echoes it in each status, and a status can come before the answer to the send. */
export const tagOf = ({ reply, step, sentAt }: Send): string => `${reply.id}:${step}:${sentAt}`;

/** It never fails, since that would send the message again. */
export async function recordSend(
  { store, log }: ServiceContext,
  send: Send,
  messageId: string,
): Promise<void> {
  const message = keyOf(messageId);
  await store
    .writeAs(ownerOf(send.reply), (tx) =>
      tx.insert('ingest_sends', [{ ...rowOf(send), message }], {
        key: 'key',
        set: sql`message = ${message}`,
      }),
    )
    .catch((err: unknown) => log.warn({ err }, 'a message to WhatsApp was sent, and not noted'));
}

/** By WhatsApp's id for the message, or else by its tag. */
export async function findSend(db: Sql, app: string, messageId: string, tag = ''): Promise<Send | undefined> {
  const [, replyId, step, sentAt] = /^([\da-f-]{36}):(\d{1,6}):(\d{1,15})$/.exec(tag) ?? [];
  const send = replyId
    ? await follow(db, { replyId, step: Number(step), sentAt: Number(sentAt) })
    : (await findSends(db, sql`message = ${keyOf(messageId)}`))[0];
  return send?.reply.app === app && send.reply.channel === 'whatsapp' ? send : undefined;
}

/** Without those whose facts are no longer kept. */
export async function findSends(db: Sql, which: Statement): Promise<Send[]> {
  const pointers = await db.all<Pointer>(
    sql`select reply_id, step, sent_at from ingest_sends where ${which}`,
  );
  const sends = await Promise.all(pointers.map((pointer) => follow(db, pointer)));
  return sends.filter((send) => send !== undefined);
}

async function follow(db: Sql, { replyId: id, ...taken }: Pointer): Promise<Send | undefined> {
  const stored = await db.first<StoredFact>(
    sql`select type, version, payload from ingest_outbox where id = ${id}`,
  );
  const fact = stored && readFact(stored);
  return fact?.name === 'reply.due' ? { reply: { ...fact.data, id }, ...taken } : undefined;
}
