// What ingest measures of a message: its delivery and its feedback. Both can change, and count on the day of the message.
import { randomUUID } from 'node:crypto';
import { API_CHANNEL, type Counts, type Measurement } from '@recado/contracts';
import { eachRow, type Sql, saveMeasurements, sql } from '@recado/platform';
import type { ReplySlot } from './order.ts';

/** Columns of `ingest_messages`. */
export interface MeasuredMessage {
  receivedAt: number;
  replyTo: string | null;
  appVersion?: number | null;
}

/** Moves the message from one count to another. It gives nothing if they are the same. */
export function measureChange<Figure extends 'deliveries' | 'feedback'>(
  app: string,
  { receivedAt: at, replyTo, appVersion }: MeasuredMessage,
  figure: Figure,
  [before, after]: (keyof NonNullable<Counts[Figure]> | undefined)[],
): Measurement[] {
  if (before === after) return [];
  const channel = replyTo ? (JSON.parse(replyTo) as ReplySlot).channel : API_CHANNEL;
  const change = { ...(before && { [before]: -1 }), ...(after && { [after]: 1 }) };
  return [
    { id: randomUUID(), app, version: appVersion ?? undefined, channel, at, counts: { [figure]: change } },
  ];
}

export const thumbOf = (score: number | null): 'up' | 'down' | undefined =>
  score === null ? undefined : score > 0 ? 'up' : 'down';

/** A migration. Of what ingest measures, releases up to 0.2.0 stored only feedback. */
export const backfillFeedback = (db: Sql): Promise<void> =>
  eachRow<MeasuredMessage & { key: string; app: string; score: number }>(
    db,
    sql`(select key, ingest_sequences.app, received_at, reply_to, score
      from ingest_messages join ingest_sequences using (session)) as rated`,
    'key',
    sql`score is not null`,
    (row) =>
      saveMeasurements(
        db,
        'ingest',
        measureChange(row.app, row, 'feedback', [undefined, thumbOf(row.score)]),
      ),
  );
