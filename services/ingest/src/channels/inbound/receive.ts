// One message from a channel, from its translation to its place in a session. Each may come twice.

import { Refusal, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { HOUR_MS } from '@recado/text';
import { hasOwnIds, nameOf } from '../../identities/ids.ts';
import { keywordIn } from '../../identities/keywords.ts';
import { saveIdentity } from '../../identities/store.ts';
import type { Ingest } from '../../inputs/order.ts';
import { ownPendingApproval } from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import type { AppChannel } from '../channel.ts';
import { recordContact } from '../contacts.ts';
import { sessionToAnswer } from '../help-desk/receive.ts';
import { sendWaiting } from '../outbound/bounces.ts';
import { findSend } from '../outbound/sends.ts';
import { messagesOf, wordsOf } from '../outbound/words.ts';
import { decisionIn, type TappedDecision } from '../text/buttons.ts';
import { inReplyTo, isEmpty, unknownKind, withDescriptions } from '../text/message.ts';
import { acceptIncoming, type Incoming } from './accept.ts';
import { type Found, findPlace } from './place.ts';
import { deliveryKey, markReceived, wasReceived } from './redelivery.ts';
import type { IncomingMessage } from './schema.ts';
import { latestWords } from './versions.ts';

const LATE = '[Written before the previous message, and delivered late]';

/** Gives the message's session if an answer will follow. */
export async function receiveMessage(
  ingest: Ingest,
  channel: AppChannel,
  message: IncomingMessage,
): Promise<SessionIds | undefined> {
  const { db } = ingest;
  const isInGroup = message.group !== undefined;
  const decision = decisionIn(message.button);
  if (decision && isInGroup) return undefined;
  const found = await findPlace(db, channel, message);
  // A repeat must change nothing, least of all for a user who has been erased since.
  const key = deliveryKey(channel.app, found.chat, message.id);
  if (await wasReceived(db, key)) return undefined;

  const incoming = toIncoming(channel, found, message);
  const ids = channel.definition.helpDesk
    ? await sessionToAnswer(ingest, channel, found, message, incoming)
    : found.ids;
  if (!ids) return undefined;

  // A STOP must be stored before the replies that wait for the window are sent.
  const isStop = !decision && keywordIn(message.text) === 'stop';
  const latestAt = await recordWriter(ingest, channel, found, message, !isStop);
  if (decision) {
    const isDecided = await decide(ingest, ids, decision);
    await markReceived(db, key);
    return isDecided ? ids : undefined;
  }

  const isLate = message.writtenAt !== undefined && toSeconds(message.writtenAt) < latestAt;
  const quotation =
    message.quotes && (await describeQuoted(db, channel, { ids, chat: found.chat, id: message.quotes }));
  const needsName = channel.definition.lookUp && !isInGroup && !message.from.name;
  const lookUp = needsName && !(await wroteLately(db, ids)) ? message.from.id : undefined;
  const isNew = await acceptIncoming(ingest, {
    ...withDescriptions(incoming, isLate && LATE, quotation),
    ids,
    lookUp,
  });
  if (isStop && channel.definition.replyWindow) await recordWriter(ingest, channel, found, message, true);
  return isNew ? ids : undefined;
}

function toIncoming({ definition }: AppChannel, found: Found, message: IncomingMessage): Incoming {
  const { from, ...content } = message;
  const { ids, chat, destination } = found;
  const descriptions = isEmpty(message) && !message.edit ? [unknownKind(undefined)] : message.descriptions;
  const writer =
    message.group === undefined
      ? { contact: { name: from.name, phone: from.phone } }
      : { from: from.name || from.id, member: from.id };
  return { ...content, ...writer, descriptions, ids, chat, destination, rates: definition.senderRates };
}

const toSeconds = (ms: number): number => Math.floor(ms / 1000);

/** Stores who has written, and opens their window. Gives the time of their latest message in seconds, if that is kept. */
async function recordWriter(
  { store }: Ingest,
  channel: AppChannel,
  { ids, who, isOnlySession }: Found,
  { group, writtenAt = Date.now() }: IncomingMessage,
  sendsWaiting: boolean,
): Promise<number> {
  const { name, definition } = channel;
  // On the built-in channels, a person with no row is known by the id of their user.
  const isKept = definition.replyWindow || (group === undefined && !hasOwnIds(name));
  if (!isKept) return 0;
  return store.inBatch(userKey(ids), async (tx) => {
    await store.generations.lockOne(tx, userKey(ids));
    const times = { writtenAt: toSeconds(writtenAt), heardAt: Date.now() };
    if (!isOnlySession) {
      const identity = { channel: name, id: who.id };
      await saveIdentity(tx, { ...ids, session: nameOf(identity) }, identity, times);
      return 0;
    }
    const latestAt = await recordContact(tx, channel, ids, who, times);
    if (sendsWaiting && definition.replyWindow) await sendWaiting(tx, ids);
    return latestAt;
  });
}

/** Says whether the tap decided the approval. A client can forge a button's id, so the wait's row says who may. */
async function decide(ingest: Ingest, user: SessionIds, { id, approved }: TappedDecision): Promise<boolean> {
  const row = await ownPendingApproval(ingest.db, user, id);
  if (!row) return false;
  return answerWait(ingest, row, { decision: { approved, by: user.user } }).then(
    () => true,
    (error: unknown) => (error instanceof Refusal ? false : Promise.reject(error)),
  );
}

/** Finds only the messages of this user, and the app's to them. */
async function describeQuoted(
  db: Sql,
  channel: AppChannel,
  quoted: { ids: SessionIds; chat: string; id: string },
): Promise<string> {
  const send = await findSend(db, channel, { id: quoted.id, to: quoted.ids });
  if (!send) return inReplyTo(await latestWords(db, quoted));
  return inReplyTo(messagesOf(channel, send.reply, wordsOf(channel, send.reply))[send.requestIndex]?.text);
}

/** A name stays in the user's state, so it is asked for again only after a pause in their messages. */
async function wroteLately(db: Sql, ids: SessionIds): Promise<boolean> {
  const recent = sql`select 1 from ingest_messages where owner = ${userKey(ids)} and received_at > ${Date.now() - HOUR_MS} limit 1`;
  return (await db.first(recent)) !== undefined;
}

export async function hasSession(db: Sql, ids: SessionIds): Promise<boolean> {
  const session = sessionKey(ids);
  const any = sql`
    select 1 from ingest_messages where session = ${session}
    union all select 1 from ingest_held where session = ${session} limit 1`;
  return (await db.first(any)) !== undefined;
}
