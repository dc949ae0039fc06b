import { decodeJson, encodeJson, type FactData, messageKey } from '@recado/contracts';
import { type Reviser, sql } from '@recado/platform';

/** A message that has ended is replayed with its outcome, so that an agent that has lost it takes no turn again. */
export const withKnownOutcome: Reviser = async (tx, { type, payload }) => {
  if (type !== 'message.received') return undefined;
  const data = decodeJson(payload) as FactData<'message.received'>;
  const row = await tx.first<{ outcome: string | null }>(sql`
    select outcome from ingest_messages where key = ${messageKey(data, data.messageId)} and seq = ${data.seq}`);
  if (row?.outcome === null) return undefined;
  return encodeJson({ ...data, ended: { outcome: row && JSON.parse(row.outcome) } });
};
