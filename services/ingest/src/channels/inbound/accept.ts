import { keyOf, type SessionIds, userKey } from '@recado/contracts';
import { counter, type ServiceContext } from '@recado/platform';
import { isBlank } from '@recado/text';
import type { Address } from '../../identities/ids.ts';
import { channelPart } from '../../replies/sender.ts';
import { editOf, type Written } from '../text/message.ts';
import {
  acceptChannelMessage,
  type ChannelMessage,
  contentOf,
  hold,
  keepForAlbum,
  readPace,
} from './held.ts';
import { DEFAULT_RATES, nextMessageAt, type Rates } from './rates.ts';
import { deliveryKey, markReceived, wasReceived } from './redelivery.ts';
import { hasNewWords, latestWords, type Original, saveVersion } from './versions.ts';

/** For one sender. It is far more than a person writes while Recado is down for as long as a channel keeps messages. */
const MAX_HELD = 2_000;

const OVER_RATE = counter(
  'channel_messages_over_rate_total',
  "Messages that were over their sender's rate",
  'app',
  'channel',
  'result',
);

export interface Incoming extends Written {
  ids: SessionIds;
  destination: Address;
  /** Where the user is a group: the channel's id for the member who wrote. */
  member?: string;
  /** The chat to use in `deliveryKey`. Defaults to the session's id. */
  chat?: string;
  /** What the channel's `lookUp` needs, if it is to be asked for the contact. */
  lookUp?: string;
  /** The id by which edits and quotations name the message. Defaults to `id`. An edit has that of the message it changes. */
  originalId?: string;
  answersTemplate?: boolean;
  rates?: Rates;
  /** Set on an edit. One of a message that the agent never got is dropped, unless it `countsAlone`. */
  edit?: { countsAlone: boolean };
  /** Set on each item of an album. The album is answered, as one message, if any item is addressed to the app. */
  album?: { id: string; place: number; isAddressed: boolean };
  /** Set on a message that came without its content: the id under which the content may still follow. */
  placeholderFor?: string;
}

/** Returns whether the message will be answered. The caller drops repeats, and gives a sender's messages one at a time. */
export const acceptIncoming = (context: ServiceContext, incoming: Incoming): Promise<boolean> =>
  incoming.edit ? storeEdit(context, incoming) : store(context, incoming);

const senderOf = ({ ids, member = '' }: Incoming): string => keyOf('sender', userKey(ids), member);

const originalOf = ({ ids, id, chat = ids.session, originalId = id }: Incoming): Original => ({
  ids,
  chat,
  id: originalId,
});

const deliveryKeyIn = ({ ids, chat = ids.session }: Incoming, id: string): string =>
  deliveryKey(ids.app, chat, id);

/** An edit is a message with the new words. The files of the original are not fetched again. */
async function storeEdit(context: ServiceContext, incoming: Incoming): Promise<boolean> {
  const original = originalOf(incoming);
  const isNew = await hasNewWords(context.db, original, incoming.text);
  if (isBlank(incoming.text) || !(isNew ?? incoming.edit?.countsAlone)) return false;
  const descriptions = [editOf(await latestWords(context.db, original))];
  const attachments = isNew ? [] : incoming.attachments;
  return store(context, { ...incoming, descriptions, attachments, album: undefined });
}

/** A dropped message is acknowledged all the same, since a channel that gets errors slows its deliveries for everyone. */
async function store(context: ServiceContext, incoming: Incoming): Promise<boolean> {
  const { ids, id, text, destination, album, edit, placeholderFor } = incoming;
  const { app, session } = ids;
  const { channel } = destination;
  const message = toChannelMessage(incoming);
  const [pace, isAddressed] = await Promise.all([
    readPace(context.db, message.sender),
    !message.album || album?.isAddressed || wasReceived(context.db, message.album.key),
  ]);

  if (pace.held >= MAX_HELD) {
    OVER_RATE.inc({ app, channel, result: 'dropped' });
    context.log.warn(
      { app, channel, session, message: id },
      'a message was dropped, since too many of its sender wait',
    );
    await context.outages.report(
      'channel',
      `On ${channelPart(app, channel)}, messages were dropped, since ${MAX_HELD} of their sender's were waiting`,
    );
    return false;
  }

  const isOverRate = isAddressed && nextMessageAt(pace, incoming.rates ?? DEFAULT_RATES) > Date.now();
  if (isOverRate) OVER_RATE.inc({ app, channel, result: 'held' });
  if (isOverRate && pace.held === 0)
    context.log.info({ app, channel, session }, 'a sender is over its rate, so its messages wait');
  const mustWait = isOverRate || pace.held > 0 || Boolean(album ?? placeholderFor);
  return context.store.inBatch(userKey(ids), async (tx) => {
    if (!isAddressed) await keepForAlbum(tx, context, message);
    else if (mustWait) await hold(tx, context, message, pace);
    const isAnswered = isAddressed && (mustWait || (await acceptChannelMessage(tx, context, message)));
    if (isAnswered) await saveVersion(tx, originalOf(incoming), { id, text, isEdit: Boolean(edit) });
    if (isAnswered && message.album) await markReceived(tx, message.album.key);
    await markReceived(tx, deliveryKeyIn(incoming, id));
    return isAnswered;
  });
}

function toChannelMessage(incoming: Incoming): ChannelMessage {
  const { ids, destination, lookUp, album, placeholderFor } = incoming;
  const { id, text, descriptions, attachments, contact, from } = incoming;
  return {
    ids,
    sender: senderOf(incoming),
    destination,
    rates: incoming.rates,
    ...contentOf(incoming, destination.channel, lookUp),
    said: {
      words: from || attachments?.length ? undefined : text,
      answersTemplate: incoming.answersTemplate,
    },
    album: album && {
      key: deliveryKeyIn(incoming, `album ${album.id}`),
      place: album.place,
      item: { id, text, descriptions, attachments, contact, from },
    },
    placeholderFor: placeholderFor && deliveryKeyIn(incoming, placeholderFor),
  };
}
