// Stores what becomes of a message's delivery. The agent is told of words that the user did not get.
import { randomUUID } from 'node:crypto';
import {
  type Delivery,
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
import { type ReplySlot, takeNumber } from '../inputs/order.ts';
import { EXPIRED, saveResult } from '../outreach/recipients.ts';
import { isSent, type News, type Pieces, sumUp, withNews } from './pieces.ts';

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
  const pieces: Pieces = row?.pieces
    ? JSON.parse(row.pieces)
    : { byId: {}, isOpen: row?.delivery === 'pending' };
  for (const [id, one] of Object.entries(typeof news === 'function' ? news(pieces.byId) : news)) {
    const piece = withNews(pieces.byId[id], one);
    if (piece) pieces.byId[id] = piece;
    else delete pieces.byId[id];
  }
  if (isLast) pieces.isOpen = undefined;

  const delivery = sumUp(pieces);
  const { initiated, channel = '' }: Partial<ReplySlot> = row?.replyTo ? JSON.parse(row.replyTo) : subject;
  if (delivery && initiated?.recipient) await saveResult(tx, initiated.recipient, delivery);
  if (!row) return;
  const settled = [row.delivery, delivery?.status].map((status) =>
    status && status !== 'pending' ? status : undefined,
  );
  tx.measure(...measureChange(subject.app, row, 'deliveries', settled));

  const reply = row.outcome ? (JSON.parse(row.outcome) as Outcome).reply : undefined;
  const words = subject.text ?? reply?.text;
  const isNews = delivery && (pieces.isKnownLost ? isSent(delivery) : isLost(delivery));
  if (isNews && words !== undefined) {
    pieces.isKnownLost = !pieces.isKnownLost;
    const isPartial = Object.values(pieces.byId).some(isSent);
    const { app, user, session, generation } = subject;
    const { seq } = await takeNumber(tx, subject);
    const told = { status: delivery.status, isPartial, words: cut(words, QUOTED_CHARS) };
    await publishInput(tx, { kind: 'delivery', app, user, session, generation, seq, news: told });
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
  const holds = Object.values(pieces.byId).flatMap(({ heldUntil }) => heldUntil ?? []);
  await tx.write(sql`
    update ingest_messages set pieces = ${JSON.stringify(pieces)}, delivery = ${delivery?.status ?? null},
      delivery_detail = ${detail}, held_until = ${holds.length > 0 ? Math.min(...holds) : null}
    where key = ${key}`);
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
      await tx.run(sql`select 1 from ingest_sequences where session = ${lane} for update`);
      for (const held of await findHeld(tx, lane, Date.now()))
        await endHeld(tx, { ...held, generation: owner.generation } as Subject, EXPIRED);
    }),
};
