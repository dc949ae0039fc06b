import { Refusal, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { acceptIn } from '../inputs/accept.ts';
import type { Address } from '../inputs/order.ts';
import { attachmentsToFetch, contactState, toParts, type Written } from './message.ts';
import { deliveryKey, markReceived, wasReceived } from './redelivery.ts';

/** More than a person types. It ends a loop with a program that answers every reply and looks like a person. */
const MAX_MESSAGES_A_MINUTE = 20;
/** On a phone, each picture of an album is a message. */
export const MAX_MESSAGES_A_MINUTE_BY_PHONE = 120;

export interface Incoming extends Written {
  ids: SessionIds;
  destination: Address;
  /** The chat to use in `deliveryKey`. Defaults to the session's id. */
  chat?: string;
  /** What the channel's `lookUp` needs, if it is to be asked for the contact. */
  lookUp?: string;
}

/** Returns whether the message is new. A known id is a repeat, even if the text has been edited since. */
export async function acceptIncoming(
  context: ServiceContext,
  incoming: Incoming,
  maxAMinute: number = MAX_MESSAGES_A_MINUTE,
): Promise<boolean> {
  const { ids, id, destination, contact, lookUp, chat = ids.session } = incoming;
  const key = deliveryKey(ids.app, chat, id);
  const [isRepeat, { recent }] = await Promise.all([
    wasReceived(context.db, key),
    context.db.one<{ recent: number }>(sql`
      select count(*) as recent from ingest_messages where session = ${sessionKey(ids)} and received_at > ${Date.now() - 60_000}`),
  ]);
  if (isRepeat) return false;
  if (recent >= maxAMinute)
    throw new Refusal('rate-limited', `A conversation may have ${maxAMinute} messages a minute.`);

  const message = {
    kind: 'message',
    messageId: id,
    parts: toParts(incoming),
    stateDelta: contactState(contact),
  } as const;
  const attachments = attachmentsToFetch(incoming);
  const unfetched =
    attachments.length > 0 || lookUp
      ? { channel: destination.channel, attachments, contact: lookUp }
      : undefined;
  const accepting = context.store.inBatch(userKey(ids), async (tx) => {
    await acceptIn(tx, context, ids, message, destination, unfetched);
    await markReceived(tx, key);
  });
  return accepting.then(
    () => true,
    (error: unknown) =>
      error instanceof Refusal && error.code === 'message-conflict' ? false : Promise.reject(error),
  );
}
