// What a channel says of a person: that they have another id, or have opted out or in.
import { userKey } from '@recado/contracts';
import { nameOf } from '../../identities/ids.ts';
import { optOut, setOptOut } from '../../identities/opt-outs.ts';
import { type Ingest, setAddress } from '../../inputs/order.ts';
import type { AppChannel } from '../channel.ts';
import { findSession, recordContact } from '../contacts.ts';
import { whoIn } from './place.ts';
import { deliveryKey, markReceived, wasReceived } from './redelivery.ts';
import type { Consent, IdChange } from './schema.ts';

export async function changeId({ db, store }: Ingest, channel: AppChannel, change: IdChange): Promise<void> {
  const { app, name } = channel;
  const was = whoIn(channel, change);
  const now = whoIn(channel, { from: change.to });
  const key = deliveryKey(app, nameOf({ channel: name, id: was.id }), change.id);
  if (await wasReceived(db, key)) return;
  const ids = await findSession(db, channel, was);
  await store.writeAsCurrent(userKey(ids), async (tx) => {
    await markReceived(tx, key);
    // The user has not written, so no window opens.
    await recordContact(tx, channel, ids, now, { writtenAt: 0, heardAt: 0 });
    await setAddress(tx, ids, { channel: name, address: change.address ?? { id: change.to.id } });
  });
}

/** It counts for each of the person's ids, even if Recado knows none of them. */
export async function recordConsent(
  { db, store }: Ingest,
  channel: AppChannel,
  consent: Consent,
): Promise<void> {
  const { app, name } = channel;
  const { isOut, at = Date.now() } = consent;
  const who = whoIn(channel, consent);
  const changedAt = Math.min(at, Date.now());
  const { user } = await findSession(db, channel, who);
  if (isOut)
    await store.writeAsCurrent(userKey({ app, user }), (tx, generation) =>
      optOut(tx, { app, user, generation }, 'channel', changedAt),
    );
  const names = [who.id, who.phoneId ?? who.id].map((id) => nameOf({ channel: name, id }));
  for (const one of new Set([user, ...names])) await setOptOut(db, { app, user: one }, isOut, changedAt);
}
