// Accepts what the business starts: a trigger, or an outreach's message. It goes to the user's session on its channel, so
// that their answer finds it there.
import {
  type Delivery,
  firstIdOf,
  type SessionIds,
  sessionKey,
  type Unnumbered,
  userKey,
} from '@recado/contracts';
import { type Sql, sql, type Transaction } from '@recado/platform';
import { identityIn, VISITOR } from '../identities/ids.ts';
import { isOptedOut } from '../identities/opt-outs.ts';
import { findPlace, type Place } from '../identities/places.ts';
import { saveIdentity } from '../identities/store.ts';
import { findRecipients } from '../outreach/create.ts';
import type { DueRecipient } from '../outreach/pace.ts';
import { fillIn, OPTED_OUT, paramsOf, saveResult } from '../outreach/recipients.ts';
import { acceptIn, type Limited } from './accept.ts';
import { findMessage, type Message } from './messages.ts';
import { appWebhook, findAddress, type Ingest, markUsed, setAddress } from './order.ts';
import { findWithheld } from './withheld.ts';

/** Without a `destination`, the caller reads the outcome itself. */
type TriggerPlace = Pick<Place, 'ids'> & Partial<Place> & { withheld?: Delivery };

/** Where a trigger of this session is to run. One for a `channel` on which the user cannot be reached is `withheld`. */
export async function placeTrigger(
  db: Sql,
  ingest: Ingest,
  ids: SessionIds,
  channel?: string,
): Promise<TriggerPlace> {
  const own = await findAddress(db, ids);
  const wanted = channel ?? own?.channel ?? (await channelNamedBy(db, ingest, ids));
  if (own && own.channel === wanted) return { ids, destination: own };
  const configured = wanted && ingest.channels.get(ids.app)?.get(wanted);
  const place =
    configured && wanted !== 'webhook' && (await findPlace(db, ids, wanted, configured.addressOf));
  if (place) return place;
  if (!channel || (configured && channel === 'webhook'))
    return { ids, destination: appWebhook(ingest, ids.app) };
  const detail = configured
    ? `The user cannot be reached on ${channel}`
    : `The app has no channel "${channel}"`;
  return { ids, destination: { channel, address: {} }, withheld: { status: 'failed', detail } };
}

/** A session in which the user has never written is on the channel that its id, or its user's, begins with. */
async function channelNamedBy(db: Sql, { channels }: Ingest, ids: SessionIds): Promise<string | undefined> {
  const channel = [ids.session, ids.user]
    .map((name) => identityIn(name)?.channel)
    .find((name) => name && channels.get(ids.app)?.has(name));
  const written = sql`select 1 from ingest_messages where session = ${sessionKey(ids)} and coalesce(kind, 'message') = 'message' limit 1`;
  return channel && channel !== VISITOR && !(await db.first(written)) ? channel : undefined;
}

/** For a user who has not written there: later replies go to the same place, and what they write comes to this session. */
async function openPlace(tx: Sql, { ids, destination, identity }: TriggerPlace): Promise<void> {
  await markUsed(tx, ids);
  if (identity) await saveIdentity(tx, ids, identity);
  if (destination && destination.channel !== 'webhook') await setAddress(tx, ids, destination);
}

/** A trigger that could send nothing is still logged, and ends with no model call. */
export async function acceptTrigger(
  tx: Transaction,
  ingest: Limited<Ingest>,
  place: TriggerPlace,
  trigger: Unnumbered<'trigger'> & { expiresAt: number },
): Promise<Message> {
  const { ids, destination } = place;
  const initiated = { firstId: firstIdOf(trigger), expiresAt: trigger.expiresAt, withheld: place.withheld };
  if (!place.withheld) await openPlace(tx, place);
  const withheld = await findWithheld(tx, ids, initiated);
  const input = { ...trigger, isWithheld: withheld && true };
  return acceptIn(tx, ingest, ids, input, destination, { initiated: { ...initiated, withheld } });
}

/** A recipient who cannot be reached, or has opted out, gets no message and no session. */
export async function acceptOutreach(
  tx: Transaction,
  ingest: Ingest,
  { key, outreach, ...recipient }: DueRecipient,
): Promise<void> {
  const { app, id, channel, template, text, expiresAt } = outreach;
  const [found] = await findRecipients(tx, app, channel, [recipient]);
  const user = { app, user: found?.user ?? '' };
  const [place, isUnwanted] = await Promise.all([
    findPlace(tx, user, channel, ingest.channels.get(app)?.get(channel)?.addressOf, found?.identity),
    isOptedOut(tx, user),
  ]);
  if (isUnwanted) return saveResult(tx, key, OPTED_OUT);
  if (!place)
    return saveResult(tx, key, {
      status: 'failed',
      detail: `"to" is no id of ${channel}, and no user who can be reached there`,
    });

  const { ids, destination } = place;
  const params = paramsOf(recipient);
  const [, isTaken] = await Promise.all([
    openPlace(tx, place),
    findMessage(tx, ids, id),
    // The recipient's data must go with the erasure of the user whom it has turned out to be.
    tx.write(
      sql`update ingest_recipients set owner = ${userKey(ids)} where key = ${key} and owner <> ${userKey(ids)}`,
    ),
  ]);
  const messageId = isTaken ? key : id;
  const input = {
    kind: 'outreach',
    messageId,
    text: fillIn(text, params),
    stateDelta: recipient.state,
  } as const;
  const initiated = {
    firstId: messageId,
    expiresAt,
    recipient: key,
    template: template && { ...template, params },
  };
  await acceptIn(tx, ingest, ids, input, destination, { initiated });
}
