// A message, as the API shows it: an input that is owed an outcome, with that outcome once it has one.
import {
  Delivery,
  Feedback,
  messageKey,
  Outcome,
  Refusal,
  type SessionIds,
  sessionKey,
  subjectOf,
} from '@recado/contracts';
import { batched, type Sql, sql } from '@recado/platform';
import { z } from 'zod';

export const Message = Outcome.extend({
  id: z.string(),
  seq: z.int().describe("The message's place in its session's order"),
  status: z.enum(['pending', ...Outcome.shape.status.options]).describe('May gain values'),
  final: z.boolean().describe('True once the message has its outcome'),
  delivery: Delivery.optional().describe('What became of the reply, if it goes to a channel'),
  feedback: Feedback.optional(),
});
export type Message = z.infer<typeof Message>;

interface MessageRow {
  seq: number;
  bodyHash: string;
  outcome: string | null;
  feedback: string | null;
  replyTo: string | null;
  delivery: Delivery['status'] | null;
  deliveryDetail: string | null;
  /** Set on a retry: the id of the user's original message. */
  retries: string | null;
}

const COLUMNS = sql`seq, body_hash, outcome, feedback, reply_to, delivery, delivery_detail, retries`;

/** Gives the id of the session's newest message that has no outcome. */
export async function newestPending(db: Sql, ids: SessionIds): Promise<string | undefined> {
  const row = await db.first<{ subject: string }>(sql`
    select subject from ingest_messages
    where session = ${sessionKey(ids)} and outcome is null order by seq desc limit 1`);
  return row && subjectOf(row.subject).messageId;
}

export async function readMessage(db: Sql, ids: SessionIds, id: string): Promise<Message> {
  const row = await findMessage(db, ids, id);
  if (!row) throw new Refusal('not-found', 'This session has no message with this id.');
  return fromRow(id, row);
}

const rereaders = new WeakMap<Sql, (key: string) => Promise<MessageRow | undefined>>();

/** The message as it is now. Those that are asked for at the same moment are read together. */
export async function rereadMessage(db: Sql, key: string, message: Message): Promise<Message> {
  const reread =
    rereaders.get(db) ??
    batched(async (keys: string[]) => {
      const rows = await db.all<MessageRow & { key: string }>(
        sql`select key, ${COLUMNS} from ingest_messages where key = any(${keys})`,
      );
      return keys.map((key) => rows.find((row) => row.key === key));
    });
  rereaders.set(db, reread);
  const row = await reread(key);
  return row ? fromRow(message.id, row) : message;
}

export async function hasPendingMessage(db: Sql, ids: SessionIds): Promise<boolean> {
  const pending = sql`select 1 from ingest_messages where session = ${sessionKey(ids)} and outcome is null limit 1`;
  return (await db.first(pending)) !== undefined;
}

/** By session: the number of the last message that its user wrote. */
export async function lastWritten(db: Sql, sessions: string[]): Promise<Map<string, number>> {
  const rows = await db.all<{ session: string; seq: number }>(sql`
    select session, max(seq) as seq from ingest_messages
    where session = any(${sessions}) and kind = 'message' group by session`);
  return new Map(rows.map(({ session, seq }) => [session, seq]));
}

/** Newest first. A pending one has no status. */
export const latestMessages = (
  db: Sql,
  ids: SessionIds,
  limit: number,
): Promise<{ key: string; seq: number; status: Outcome['status'] | null }[]> =>
  db.all(
    sql`select key, seq, status from ingest_messages where session = ${sessionKey(ids)} order by seq desc limit ${limit}`,
  );

/** Of the session's messages that went to a channel, in order. */
export async function deliveriesIn(db: Sql, ids: SessionIds): Promise<(Delivery & { messageId: string })[]> {
  const rows = await db.all<{ subject: string; status: Delivery['status']; detail: string | null }>(sql`
    select subject, delivery as status, delivery_detail as detail from ingest_messages
    where session = ${sessionKey(ids)} and delivery is not null order by seq`);
  return rows.map(({ subject, status, detail }) => ({
    messageId: subjectOf(subject).messageId ?? '',
    status,
    detail: detail ?? undefined,
  }));
}

export const findMessage = (db: Sql, ids: SessionIds, id: string): Promise<MessageRow | undefined> =>
  db.first(sql`select ${COLUMNS} from ingest_messages where key = ${messageKey(ids, id)}`);

export const fromRow = (
  id: string,
  { seq, outcome, delivery, deliveryDetail, feedback }: MessageRow,
): Message => ({
  ...asMessage(id, seq, outcome === null ? undefined : JSON.parse(outcome)),
  ...(delivery && { delivery: { status: delivery, detail: deliveryDetail ?? undefined } }),
  ...(feedback && { feedback: Feedback.parse(JSON.parse(feedback)) }),
});

export const asMessage = (id: string, seq: number, outcome?: Outcome): Message => ({
  id,
  seq,
  status: 'pending',
  final: outcome !== undefined,
  ...outcome,
});
