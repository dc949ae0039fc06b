// A message is held if it is over its sender's rate, or if more of it may still come, as of an album. It is stored, and takes
// its number later. Until then it has no place in its session's order, so it holds back nobody else who writes there.

import {
  decodeJson,
  encodeJson,
  keyOf,
  messageKey,
  Refusal,
  type SessionIds,
  sessionKey,
  type Unfetched,
  type Unnumbered,
  userKey,
} from '@recado/contracts';
import {
  type FactHandler,
  RetryLater,
  type ServiceContext,
  type Sql,
  sql,
  type Table,
  type Transaction,
} from '@recado/platform';
import { HOUR_MS, MINUTE_MS } from '@recado/text';
import type { Address } from '../../identities/ids.ts';
import { acceptIn } from '../../inputs/accept.ts';
import type { Said } from '../../inputs/consent.ts';
import { channelPart } from '../../replies/sender.ts';
import { contactState, merged, partsToFetch, toParts, type Written } from '../text/message.ts';
import { DEFAULT_RATES, nextMessageAt, type Rates, type Recent } from './rates.ts';
import { wasReceived } from './redelivery.ts';

/** No channel says how many items an album has. It counts as whole when none has come for this long. */
const ALBUM_WAIT_MS = 2_000;
const PLACEHOLDER_WAIT_MS = 5_000;

/** All that is needed to accept a channel's message. */
export interface ChannelMessage {
  ids: SessionIds;
  /** The key of who wrote it. */
  sender: string;
  input: Unnumbered<'message'>;
  destination: Address;
  unfetched?: Unfetched;
  said?: Said;
  rates?: Rates;
  album?: { key: string; place: number; item: Written };
  /** The `deliveryKey` of the message that makes this one needless. */
  placeholderFor?: string;
}

export function contentOf(
  written: Written,
  channel: string,
  lookUp?: string,
): Pick<ChannelMessage, 'input' | 'unfetched'> {
  const { attachments, quoted } = partsToFetch(written);
  const stateDelta = contactState(written.contact);
  return {
    input: { kind: 'message', messageId: written.id, parts: toParts(written), stateDelta },
    unfetched:
      attachments.length > 0 || quoted || lookUp
        ? { channel, attachments, quoted, contact: lookUp }
        : undefined,
  };
}

interface Pace extends Recent {
  /** How many of the sender's messages are held, and the place of the last one. */
  held: number;
  lastPlace: number | null;
}

export function readPace(db: Sql, sender: string): Promise<Pace> {
  const now = Date.now();
  return db.one(sql`
    select * from
      (select count(*) filter (where received_at > ${now - MINUTE_MS}) as in_minute, count(*) as in_hour, max(received_at) as last_at
        from ingest_messages where sender = ${sender} and received_at > ${now - HOUR_MS}) as accepted,
      (select count(*) as held, max(place) as last_place from ingest_held where sender = ${sender}) as waiting`);
}

/** Gives the message its number, and says whether it did. A known id is a repeat, even if the text has been edited since. */
export function acceptChannelMessage(
  tx: Transaction,
  context: ServiceContext,
  { ids, input, destination, sender, unfetched, said }: ChannelMessage,
): Promise<boolean> {
  return acceptIn(tx, context, ids, input, destination, { sender, unfetched, said }).then(
    () => true,
    (error: unknown) =>
      error instanceof Refusal && error.code === 'message-conflict' ? false : Promise.reject(error),
  );
}

export async function hold(
  tx: Transaction,
  { store }: ServiceContext,
  message: ChannelMessage,
  { lastPlace }: Pace,
): Promise<void> {
  const { ids, sender } = message;
  const generation = await store.generations.lockOne(tx, userKey(ids));
  await insertHeld(tx, message, sender, (lastPlace ?? 0) + 1);
  await tx.publish('message.held', { ...ids, generation, sender });
}

/** For an item of an album that is not addressed to the app, so far. It is stored under no sender, and is released only with its album. */
export async function keepForAlbum(
  tx: Transaction,
  { store }: ServiceContext,
  message: ChannelMessage,
): Promise<void> {
  await store.generations.lockOne(tx, userKey(message.ids));
  await insertHeld(tx, message, NO_SENDER, 0);
}

const NO_SENDER = keyOf('no sender');

function insertHeld(tx: Sql, message: ChannelMessage, sender: string, place: number): Promise<void> {
  const { ids, input, album } = message;
  const row = {
    key: messageKey(ids, input.messageId),
    owner: userKey(ids),
    session: sessionKey(ids),
    sender,
    place,
    album: album?.key ?? null,
    message: encodeJson(message),
    heldAt: Date.now(),
  };
  return tx.insert('ingest_held', [row], { key: 'key' });
}

interface Held {
  key: string;
  heldAt: number;
  message: ChannelMessage;
}

/** The sender's oldest message, with the other items of its album, in the album's order. */
async function readNext(db: Sql, sender: string): Promise<Held[]> {
  const rows = await db.all<Omit<Held, 'message'> & { message: string }>(sql`
    with oldest as (select key, session, album from ingest_held where sender = ${sender} order by place, held_at limit 1)
    select held.key, held_at, message from ingest_held as held join oldest using (session)
    where held.key = oldest.key or held.album = oldest.album`);
  return rows
    .map((row) => ({ ...row, message: decodeJson(row.message) as ChannelMessage }))
    .sort((a, b) => (a.message.album?.place ?? 0) - (b.message.album?.place ?? 0));
}

function asOneMessage(first: ChannelMessage, held: Held[]): ChannelMessage {
  const [item, ...items] = held.flatMap(({ message }) => message.album?.item ?? []);
  return item ? { ...first, ...contentOf(merged([item, ...items]), first.destination.channel) } : first;
}

/** Each fact releases its sender's oldest message, since the facts themselves may arrive in any order. */
export function releaseHandler(context: ServiceContext): FactHandler<'message.held'> {
  const { db, outages } = context;
  const startedAt = Date.now();
  return {
    async run(task) {
      const { app, sender } = task.data;
      const held = await readNext(db, sender);
      const first = held[0]?.message;
      if (!first) return;
      // A cancel, or the session's deletion, may take the rows meanwhile.
      const take = (tx: Sql): Promise<number> =>
        tx.run(sql`delete from ingest_held where key = any(${held.map(({ key }) => key)})`);
      if (first.placeholderFor && (await wasReceived(db, first.placeholderFor))) return task.complete(take);

      const { channel } = first.destination;
      const { rates = DEFAULT_RATES } = first;
      const pace = await readPace(db, sender);
      if (pace.inHour >= rates.perHour)
        await outages.report(
          'channel',
          `On ${channelPart(app, channel)}, a sender is slowed to ${rates.perHour} messages an hour. It may be a program in a loop`,
        );
      // Nothing can arrive while Recado is down, so the wait for more starts anew with the process.
      const heardAt = Math.max(startedAt, ...held.map(({ heldAt }) => heldAt));
      const restMs = first.album ? ALBUM_WAIT_MS : PLACEHOLDER_WAIT_MS;
      const wholeAt = first.album || first.placeholderFor ? heardAt + restMs : 0;
      const waitMs = Math.max(wholeAt, nextMessageAt(pace, rates)) - Date.now();
      if (waitMs > 0)
        throw new RetryLater('The sender is over its rate, or more of its message may come', waitMs);
      await task.complete(async (tx) => {
        if (await take(tx)) await acceptChannelMessage(tx, context, asOneMessage(first, held));
      });
    },
  };
}

export const heldTable: Table = {
  name: 'ingest_held',
  belongsTo: 'session',
  prune: { age: 'held_at', afterMs: HOUR_MS, where: sql`sender = ${NO_SENDER}` },
  export: {
    as: 'held',
    columns: sql`message, held_at`,
    orderBy: sql`held_at, place`,
    toItem({ message, heldAt }: { message: string; heldAt: number }) {
      const { ids, input } = decodeJson(message) as ChannelMessage;
      const receivedAt = new Date(heldAt).toISOString();
      return { sessionId: ids.session, id: input.messageId, receivedAt, parts: input.parts };
    },
  },
};
