// What an operator does to a session: hands it off, hands it back, finishes it, or cancels its pending messages.

import { API_CHANNEL, type ControlInput, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import type { ServiceContext, Transaction } from '@recado/platform';
import { sql } from '@recado/platform';
import { publishInput } from './bodies.ts';
import { readMessage } from './messages.ts';
import { findAddress, takeNumber } from './order.ts';

export type Control = ControlInput['kind'];

export type ControlDetails = Pick<
  ControlInput,
  'reason' | 'act' | 'by' | 'from' | 'why' | 'quietSince' | 'appVersion'
>;

/** An input that changes who has the session, or ends it. It has no outcome. */
export async function acceptControl(
  tx: Transaction,
  ids: SessionIds,
  generation: number,
  kind: Control,
  details: ControlDetails = {},
): Promise<void> {
  const { seq } = await takeNumber(tx, ids);
  const channel = kind === 'handoff' ? ((await findAddress(tx, ids))?.channel ?? API_CHANNEL) : undefined;
  await publishInput(tx, { ...ids, ...details, kind, channel, generation, seq, at: Date.now() });
}

/** A hand-off that names no person asks for one, and a finish closes the case. */
function withMeaning(kind: Control, details: ControlDetails): ControlDetails {
  if (kind === 'handoff') return { ...details, act: details.by ? 'taken' : 'requested' };
  return kind === 'finish' ? { ...details, why: 'closed' } : details;
}

export function control(
  { apps, store }: ServiceContext,
  ids: SessionIds,
  kind: Control,
  details: ControlDetails = {},
): Promise<void> {
  const meant = withMeaning(kind, { ...details, appVersion: apps.versionFor(ids) });
  return store.writeAsCurrent(userKey(ids), (tx, generation) =>
    acceptControl(tx, ids, generation, kind, meant),
  );
}

/** A cancel does not queue behind other inputs. It acts at once on the pending messages, or on those `upTo` a given one. */
export function cancel({ store }: ServiceContext, ids: SessionIds, upTo?: string): Promise<void> {
  return store.writeAsCurrent(userKey(ids), async (tx, generation) => {
    // A message that a channel's rate holds back has no number yet, and is dropped.
    if (upTo === undefined) await tx.write(sql`delete from ingest_held where session = ${sessionKey(ids)}`);
    const notLater = upTo === undefined ? sql`` : sql`and seq <= ${(await readMessage(tx, ids, upTo)).seq}`;
    const pending = await tx.first<{ seq: number }>(sql`
      select seq from ingest_messages where session = ${sessionKey(ids)} and outcome is null ${notLater}
      order by seq desc limit 1`);
    if (pending) await tx.publish('cancel.requested', { ...ids, generation, upToSeq: pending.seq });
  });
}
