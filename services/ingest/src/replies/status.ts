// Stores what becomes of a message's delivery. The agent is told of words that the user did not get.
import { randomUUID } from 'node:crypto';
import {
  type Delivery,
  type Input,
  isLost,
  messageKey,
  type Outcome,
  type SessionRef,
  subjectOf,
} from '@recado/contracts';
import { type PeriodicJob, type Sql, sql, type Transaction } from '@recado/platform';
import { clean, cut } from '@recado/text';
import { recordEvent } from '../events/index.ts';
import { publishInput } from '../inputs/bodies.ts';
import { type MeasuredMessage, measureChange } from '../inputs/measure.ts';
import { lockOrder, type ReplySlot, takeNumber } from '../inputs/order.ts';
import { EXPIRED, saveResult } from '../outreach/recipients.ts';
import { firstExpiry, isSent, type News, type Pieces, sumUp, withAllNews } from './pieces.ts';

const QUOTED_CHARS = 200;

/** `text` is that of the reply whose news it is. `initiated` serves when the message's row has been deleted. */
type Subject = SessionRef & Pick<ReplySlot, 'initiated'> & { messageId: string; text?: string };

interface Row extends MeasuredMessage {
  delivery: Delivery['status'] | null;
  deliveryDetail: string | null;
  pieces: string | null;
  outcome: string | null;
}

/** With `isLast`, the turn has nothing more to send. */
export async function updateDelivery(
  tx: Transaction,
  subject: Subject,
  news: Record<string, News> | ((before: Pieces['byId']) => Record<string, News>),
  isLast = false,
): Promise<void> {
  const key = messageKey(subject, subject.messageId);
  const row = await tx.first<Row>(
    sql`select delivery, delivery_detail, pieces, outcome, reply_to, received_at, app_version from ingest_messages where key = ${key} for update`,
  );
  const before: Pieces = row?.pieces
    ? JSON.parse(row.pieces)
    : { byId: {}, isOpen: row?.delivery === 'pending' };
  const pieces = withAllNews(before, typeof news === 'function' ? news(before.byId) : news, isLast);
  const delivery = sumUp(pieces);

  const { initiated, channel = '' }: Partial<ReplySlot> = row?.replyTo ? JSON.parse(row.replyTo) : subject;
  if (delivery && initiated?.recipient) await saveResult(tx, initiated.recipient, delivery);
  if (!row) return;
  tx.measure(
    ...measureChange(subject.app, row, 'deliveries', [counted(row.delivery), counted(delivery?.status)]),
  );

  const words = subject.text ?? (row.outcome ? (JSON.parse(row.outcome) as Outcome).reply?.text : undefined);
  const isNewsToAgent = delivery && (pieces.isKnownLost ? isSent(delivery) : isLost(delivery));
  if (isNewsToAgent && words !== undefined) {
    pieces.isKnownLost = !pieces.isKnownLost;
    const isPartial = Object.values(pieces.byId).some(isSent);
    await tellAgent(tx, subject, { status: delivery.status, isPartial, words: cut(words, QUOTED_CHARS) });
  }

  const detail = delivery?.detail ? clean(delivery.detail) : null;
  if (delivery && (delivery.status !== row.delivery || detail !== row.deliveryDetail)) {
    const data = {
      messageId: subject.messageId,
      channel,
      status: delivery.status,
      detail: detail ?? undefined,
    };
    await recordEvent(tx, { type: 'delivery.changed', about: subject, identity: [randomUUID()], data });
  }
  await tx.write(sql`
    update ingest_messages set pieces = ${JSON.stringify(pieces)}, delivery = ${delivery?.status ?? null},
      delivery_detail = ${detail}, held_until = ${firstExpiry(pieces) ?? null}
    where key = ${key}`);
}

/** A report counts a delivery only once it is no longer pending. */
const counted = (status?: Delivery['status'] | null): Exclude<Delivery['status'], 'pending'> | undefined =>
  status && status !== 'pending' ? status : undefined;

async function tellAgent(
  tx: Transaction,
  { app, user, session, generation }: SessionRef,
  news: Extract<Input, { kind: 'delivery' }>['news'],
): Promise<void> {
  const { seq } = await takeNumber(tx, { app, user, session });
  await publishInput(tx, { kind: 'delivery', app, user, session, generation, seq, news });
}

/** Ends the pieces of a message that wait for the user to write. */
export const endHeld = (tx: Transaction, subject: Subject, ending: Delivery): Promise<void> =>
  updateDelivery(tx, subject, (byId) =>
    Object.fromEntries(
      Object.entries(byId).flatMap(([id, { heldUntil }]) => (heldUntil ? [[id, ending]] : [])),
    ),
  );

/** The ids of the session's messages that have such pieces. */
export async function findHeld(
  db: Sql,
  session: string,
  dueBy: number = Number.MAX_SAFE_INTEGER,
): Promise<ReturnType<typeof subjectOf>[]> {
  const rows = await db.all<{ subject: string }>(
    sql`select subject from ingest_messages where session = ${session} and held_until <= ${dueBy} order by seq`,
  );
  return rows.map(({ subject }) => subjectOf(subject));
}

export const expiredHoldsJob: PeriodicJob = {
  find: (db, notYetFound) =>
    db.all(sql`
      select distinct owner, session as lane, app from ingest_messages
      where held_until <= ${Date.now()} and ${notYetFound(sql`ingest_messages.session`)}`),
  run: (task) =>
    task.complete(async (tx) => {
      const { lane, owner } = task.data;
      await lockOrder(tx, lane);
      for (const held of await findHeld(tx, lane, Date.now()))
        await endHeld(tx, { ...held, generation: owner.generation } as Subject, EXPIRED);
    }),
};
