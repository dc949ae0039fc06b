// Asked when a trigger or an outreach is accepted, and again just before each send.

import { type Delivery, type Initiated, messageKey, type SessionIds } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { isOptedOut } from '../identities/opt-outs.ts';
import { EXPIRED, isStopped, OPTED_OUT, STOPPED } from '../outreach/recipients.ts';

export const WITHDRAWN: Delivery = { status: 'suppressed', detail: 'The trigger was withdrawn' };

/** Why words that the business started may not be sent now, if they may not. */
export async function findWithheld(
  db: Sql,
  ids: SessionIds,
  { withheld, firstId, expiresAt, recipient }: Initiated,
): Promise<Delivery | undefined> {
  if (withheld) return withheld;
  const withdrawn = sql`select 1 from ingest_messages where key = ${messageKey(ids, firstId)} and is_withdrawn`;
  const [isUnwanted, isWithdrawn] = await Promise.all([
    isOptedOut(db, ids),
    recipient ? isStopped(db, recipient) : db.first(withdrawn),
  ]);
  if (isUnwanted) return OPTED_OUT;
  if (isWithdrawn) return recipient ? STOPPED : WITHDRAWN;
  return expiresAt <= Date.now() ? EXPIRED : undefined;
}
