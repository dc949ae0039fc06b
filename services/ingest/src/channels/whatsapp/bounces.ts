// A bounce is a send that WhatsApp did not deliver. It becomes a reply of its own: a dead letter, or words that wait
// until the user opens the 24-hour window again. Only WhatsApp knows whether that is open, so every reply is tried.
import { type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, sql, type Transaction } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { markUsed, reserveReply } from '../../inputs/order.ts';
import type { Reply } from '../../replies/deliver.ts';
import { hasWrittenSince } from './contacts.ts';
import { findSends, type Send, sendKey } from './sends.ts';

/** `announced` is waiting too, and had the template sent for it. */
type Bounce = 'waiting' | 'announced' | 'resent';

/** The template travels as a reply without words. */
export const isTemplate = ({ address }: Reply): boolean => address.isTemplate === true;

export function makeDeadLetter(context: ServiceContext, send: Send, failure: string): Promise<void> {
  return onceFor(context, send, async (tx) => {
    await tx.publish('reply.due', { ...anew(send.reply), resend: { step: send.requestIndex, failure } });
    return 'resent';
  });
}

/** A user who does not answer gets the template at most once a day. */
export function holdUntilUserWrites(context: ServiceContext, send: Send): Promise<void> {
  const { reply } = send;
  return onceFor(context, send, async (tx) => {
    if (await hasWrittenSince(tx, reply, send.sentAt)) return resend(tx, send).then(() => 'resent');
    const announced = await tx.first(sql`
      select 1 from ingest_sends
      where session = ${sessionKey(reply)} and bounce = 'announced' and sent_at > ${Date.now() - DAY_MS}`);
    if (announced) return 'waiting';
    const address = { ...reply.address, isTemplate: true };
    await tx.publish('reply.due', { ...anew(reply), text: undefined, outcome: undefined, address });
    return 'announced';
  });
}

/** Before the user's message is accepted, so that these words go out ahead of its answer. The session must be locked. */
export async function sendWaiting(tx: Transaction, ids: SessionIds): Promise<void> {
  const isWaiting = sql`session = ${sessionKey(ids)} and bounce in ('waiting', 'announced')`;
  const sends = await findSends(tx, isWaiting);
  if (sends.length === 0) return;
  await tx.run(sql`update ingest_sends set bounce = 'resent' where ${isWaiting}`);
  for (const send of sends.sort(inOrder)) await resend(tx, send);
}

const inOrder = (a: Send, b: Send): number =>
  (a.reply.seq ?? 0) - (b.reply.seq ?? 0) ||
  a.reply.id.localeCompare(b.reply.id) ||
  a.requestIndex - b.requestIndex;

/** A status may come many times, and after its user was erased. */
function onceFor(
  { store }: ServiceContext,
  send: Send,
  decide: (tx: Transaction) => Promise<Bounce>,
): Promise<void> {
  return store.writeAsPresent(userKey(send.reply), async (tx, generation) => {
    if (generation !== send.reply.generation) return;
    await markUsed(tx, send.reply);
    if (!(await tx.first(sql`select 1 from ingest_sends where key = ${sendKey(send)} and bounce is null`)))
      return;
    await tx.write(sql`update ingest_sends set bounce = ${await decide(tx)} where key = ${sendKey(send)}`);
  });
}

async function resend(tx: Transaction, { reply, requestIndex }: Send): Promise<void> {
  const slot = await reserveReply(tx, reply, { channel: reply.channel, address: reply.address });
  await tx.publish('reply.due', { ...anew(reply), ...slot, resend: { step: requestIndex } });
}

/** With no place in the session's order, and with all its patience. */
const anew = ({ id: _id, seq: _seq, resend: _resend, ...reply }: Reply): Omit<Reply, 'id'> => ({
  ...reply,
  endedAt: Date.now(),
});
