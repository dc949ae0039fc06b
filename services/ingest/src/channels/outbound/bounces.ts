// A bounce is a message that a channel took and did not deliver. It becomes a dead letter, or is held until the user writes
// and so reopens the reply window. Only the channel knows whether that is open, so every reply is tried first.
import { type Delivery, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, sql, type Transaction } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { isOptedOut, optOut } from '../../identities/opt-outs.ts';
import { markUsed, reserveReply } from '../../inputs/order.ts';
import { findWithheld } from '../../inputs/withheld.ts';
import { EXPIRED, OPTED_OUT } from '../../outreach/recipients.ts';
import { type News, PENDING, type Piece } from '../../replies/pieces.ts';
import { publishAgain } from '../../replies/progress.ts';
import { pieceOf } from '../../replies/sender.ts';
import { updateDelivery } from '../../replies/status.ts';
import type { AppChannel } from '../channel.ts';
import { readLatest } from '../contacts.ts';
import { findSends, isAnnouncement, type Send, sendKey } from './sends.ts';

/** `announced` is like `waiting`, and also means that the template was sent to ask the user to write. */
type Bounce = 'waiting' | 'announced' | 'resent' | 'ended';

const MAX_HELD_MS = 30 * DAY_MS;
/** The template that asks the user to write is a piece of the held reply only while it has failed. */
const ANNOUNCEMENT = 'announcement';

const heldUntil = ({ reply, sentAt }: Omit<Send, 'requestIndex'>): number =>
  Math.min(reply.initiated?.expiresAt ?? Number.POSITIVE_INFINITY, sentAt + MAX_HELD_MS);

export const heldPiece = (
  send: Omit<Send, 'requestIndex'>,
  title: string,
  hours?: number,
): Required<Piece> => ({
  status: 'pending',
  detail: `It waits for the user to write, since ${title}'s ${hours}-hour window is closed`,
  heldUntil: heldUntil(send),
});

const record = (tx: Transaction, { reply, requestIndex }: Send, news: News): Promise<void> =>
  updateDelivery(tx, reply, { [pieceOf(reply, requestIndex)]: news });

export async function recordArrival(
  { store }: ServiceContext,
  send: Send,
  status: 'delivered' | 'read',
): Promise<void> {
  if (!isAnnouncement(send.reply))
    await store.inBatch(userKey(send.reply), (tx) => record(tx, send, { status }));
}

export function makeDeadLetter(context: ServiceContext, send: Send, failure: string): Promise<void> {
  return onceFor(context, send, async (tx) => {
    await record(tx, send, { status: 'failed', detail: failure });
    await publishAgain(tx, send.reply, send.requestIndex, { failure });
    return 'resent';
  });
}

/** For a bounce that no retry would mend. */
export function endBounce(context: ServiceContext, send: Send, ending: Delivery): Promise<void> {
  return onceFor(context, send, async (tx) => {
    if (ending === OPTED_OUT) await optOut(tx, send.reply, 'channel', send.sentAt);
    await record(tx, send, ending);
    return 'ended';
  });
}

/**
 * A user who does not answer gets the template at most once a day, and one who has opted out never. A message of theirs
 * that came after `closedAt` has opened the window again.
 */
export function holdUntilUserWrites(
  context: ServiceContext,
  channel: AppChannel,
  send: Send,
  closedAt: number = send.sentAt,
): Promise<void> {
  const { reply } = send;
  return onceFor(context, send, async (tx) => {
    if ((await readLatest(tx, channel.name, reply)).heardAt > closedAt) return release(tx, send);
    const withheld = reply.initiated && (await findWithheld(tx, reply, reply.initiated));
    await record(tx, send, withheld ?? heldPiece(send, channel.title, channel.definition.replyWindow?.hours));
    if (withheld) return 'ended';
    const announced = await tx.first(sql`
      select 1 from ingest_sends
      where session = ${sessionKey(reply)} and bounce = 'announced' and sent_at > ${Date.now() - DAY_MS}`);
    if (announced || (await isOptedOut(tx, reply))) return 'waiting';
    const { id: _id, seq: _seq, resend: _resend, text: _text, outcome: _outcome, ...data } = reply;
    await tx.publish('reply.due', {
      ...data,
      address: { ...reply.address, isTemplate: true },
      piece: ANNOUNCEMENT,
      endedAt: Date.now(),
    });
    return 'announced';
  });
}

/** Call with the session locked, before accepting the user's message, so that the held replies go out ahead of its answer. */
export async function sendWaiting(tx: Transaction, ids: SessionIds): Promise<void> {
  const isWaiting = sql`session = ${sessionKey(ids)} and bounce in ('waiting', 'announced')`;
  const sends = await findSends(tx, isWaiting);
  if (sends.length === 0) return;
  await tx.run(sql`update ingest_sends set bounce = 'resent' where ${isWaiting}`);
  for (const send of sends.sort(inOrder)) await release(tx, send);
}

const inOrder = (a: Send, b: Send): number =>
  (a.reply.seq ?? 0) - (b.reply.seq ?? 0) ||
  a.reply.id.localeCompare(b.reply.id) ||
  a.requestIndex - b.requestIndex;

/** Handles a bounce once. The channel may report it many times, even after the user was erased. */
function onceFor(
  { store }: ServiceContext,
  send: Send,
  decide: (tx: Transaction) => Promise<Bounce>,
): Promise<void> {
  return store.writeAsCurrent(userKey(send.reply), async (tx, generation) => {
    if (generation !== send.reply.generation) return;
    await markUsed(tx, send.reply);
    if (!(await tx.first(sql`select 1 from ingest_sends where key = ${sendKey(send)} and bounce is null`)))
      return;
    await tx.write(sql`update ingest_sends set bounce = ${await decide(tx)} where key = ${sendKey(send)}`);
  });
}

/** Words that may no longer be sent end here, so that the agent learns of it before it reads the user's message. */
async function release(tx: Transaction, send: Send): Promise<Bounce> {
  const { reply, requestIndex } = send;
  const isExpired = heldUntil(send) <= Date.now();
  const ending =
    (reply.initiated && (await findWithheld(tx, reply, reply.initiated))) ??
    (isExpired ? EXPIRED : undefined);
  await updateDelivery(tx, reply, {
    [pieceOf(reply, requestIndex)]: ending ?? PENDING,
    [ANNOUNCEMENT]: 'forget',
  });
  if (ending) return 'ended';
  const { seq, ...destination } = await reserveReply(tx, reply, {
    channel: reply.channel,
    address: reply.address,
  });
  await publishAgain(
    tx,
    { ...reply, ...(destination.channel === reply.channel && destination) },
    requestIndex,
    { seq },
  );
  return 'resent';
}
