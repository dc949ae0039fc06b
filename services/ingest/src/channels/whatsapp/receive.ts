// Stores what a webhook brings. Anything but a 200 makes WhatsApp send all of it again, so each piece may come twice.
import { type SessionIds, userKey } from '@recado/contracts';
import { keywordIn } from '../../identities/keywords.ts';
import { optOut, setOptOut } from '../../identities/opt-outs.ts';
import { type Ingest, setAddress } from '../../inputs/order.ts';
import { OPTED_OUT } from '../../outreach/recipients.ts';
import { acceptIncoming } from '../accept.ts';
import { decide } from '../buttons.ts';
import { BEST_EFFORT_MS } from '../channel.ts';
import { withDescriptions } from '../message.ts';
import { describeQuoted } from '../quotes.ts';
import { deliveryKey, markReceived, wasReceived } from '../redelivery.ts';
import { findSend } from '../sends.ts';
import {
  endBounce,
  holdUntilUserWrites,
  isAnnouncement,
  makeDeadLetter,
  recordArrival,
  sendWaiting,
} from './bounces.ts';
import { chatId, findSession, recordContact, toAddress } from './contacts.ts';
import { type Consent, type Inbound, type Report, type WebhookBatch, whatsAppId } from './events.ts';
import { ABOUT_RECIPIENT, explained, STOPPED_MARKETING, WINDOW_CLOSED } from './graph.ts';
import { replyMessages } from './messages.ts';
import type { BusinessNumber } from './send.ts';

const LATE = '[Written before the previous message, and delivered late]';

/** Each user's messages in their order, and the users side by side. One user's refusal holds back no other's. */
export async function store(
  ingest: Ingest,
  business: BusinessNumber,
  { inbound, reports, consents }: WebhookBatch,
): Promise<void> {
  // First, since messages under the new id may be in the same batch.
  for (const one of inbound) if (one.is === 'new id') await changeId(ingest, business.app, one);

  for (const one of consents) await recordConsent(ingest, business.app, one);

  const byUser = new Map<string, Inbound[]>();
  for (const one of inbound)
    byUser.set(whatsAppId(one.who), [...(byUser.get(whatsAppId(one.who)) ?? []), one]);
  const results = await Promise.allSettled([
    ...[...byUser.values()].map(async (theirs) => {
      let latest: string | undefined;
      for (const one of theirs) if ((await handle(ingest, business, one)) && !one.who.group) latest = one.id;
      if (latest) showTyping(business, latest);
    }),
    ...reports.map((one) => recordReport(ingest, business, one)),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

function showTyping({ graph }: BusinessNumber, messageId: string): void {
  const read = { status: 'read', message_id: messageId, typing_indicator: { type: 'text' } };
  graph.send(read, AbortSignal.timeout(BEST_EFFORT_MS)).catch(() => {});
}

/** Says whether an answer will follow. */
async function handle(ingest: Ingest, { app, words }: BusinessNumber, inbound: Inbound): Promise<boolean> {
  if (inbound.is === 'new id') return false;
  const { db } = ingest;
  const chat = chatId(inbound.who);
  const key = deliveryKey(app, chat, inbound.id);
  if (await wasReceived(db, key)) return false;

  const ids = await findSession(db, app, inbound.who);
  // A STOP must count before the words that wait are let go.
  const isStop = inbound.is === 'message' && keywordIn(inbound.written.text) === 'stop';
  const latestAt = await openWindow(ingest, ids, inbound, !isStop);
  if (inbound.is === 'decision') {
    const isDecided = await decide(ingest, ids, inbound.decision);
    await markReceived(db, key);
    return isDecided;
  }
  const { written, quotes, who, writtenAt } = inbound;
  const quotation =
    quotes &&
    (await describeQuoted(
      db,
      { ids, chat, id: quotes, sentId: quotes },
      ({ reply, requestIndex }) => replyMessages(reply, words)[requestIndex]?.words,
    ));
  const described = withDescriptions(written, writtenAt < latestAt && LATE, quotation);
  const isNew = await acceptIncoming(ingest, { ...described, ids, chat, destination: toAddress(who) });
  if (isStop) await openWindow(ingest, ids, inbound, true);
  return isNew;
}

function openWindow(
  { store }: Ingest,
  ids: SessionIds,
  { who, writtenAt }: Inbound,
  sendsWaiting: boolean,
): Promise<number> {
  return store.inBatch(userKey(ids), async (tx) => {
    await store.generations.holdOne(tx, userKey(ids));
    const latestAt = await recordContact(tx, ids, who, writtenAt, Date.now());
    if (sendsWaiting) await sendWaiting(tx, ids);
    return latestAt;
  });
}

async function changeId(
  { db, store }: Ingest,
  app: string,
  { id, who, now }: Inbound & { is: 'new id' },
): Promise<void> {
  const key = deliveryKey(app, chatId(who), id);
  if (await wasReceived(db, key)) return;
  const ids = await findSession(db, app, who);
  await store.writeAsPresent(userKey(ids), async (tx) => {
    await markReceived(tx, key);
    // The user has not written, so no window opens.
    await recordContact(tx, ids, now, 0, 0);
    await setAddress(tx, ids, toAddress(now));
  });
}

/** It counts for each of the person's ids, even if Recado knows none of them. */
async function recordConsent({ db, store }: Ingest, app: string, { who, isOut, at }: Consent): Promise<void> {
  // WhatsApp counts in seconds. Within the same second as another change, this one stands.
  const changedAt = at > 0 ? Math.min(at * 1000 + 999, Date.now()) : Date.now();
  const { user } = await findSession(db, app, who);
  if (isOut)
    await store.writeAsPresent(userKey({ app, user }), (tx, generation) =>
      optOut(tx, { app, user, generation }, 'channel', changedAt),
    );
  for (const name of new Set([user, chatId(who), chatId({ phone: who.phone ?? who.userId })]))
    await setOptOut(db, { app, user: name }, isOut, changedAt);
}

async function recordReport(
  ingest: Ingest,
  { app, template }: BusinessNumber,
  report: Report,
): Promise<void> {
  const send = await findSend(ingest.db, app, report.id, report.tag);
  if (report.status !== 'failed') return send && recordArrival(ingest, send, report.status);
  const { code } = report.fault;
  if (!send)
    return ingest.log.warn({ app, code }, 'WhatsApp did not deliver a message that is not known here');

  const { reply } = send;
  const detail = `WhatsApp took the message, and then failed with ${explained(report.fault)}`;
  if (code === STOPPED_MARKETING) return endBounce(ingest, send, OPTED_OUT);
  if (code === WINDOW_CLOSED && template && !isAnnouncement(reply) && !reply.initiated?.template)
    return holdUntilUserWrites(ingest, send);
  if (reply.initiated?.recipient && ABOUT_RECIPIENT.has(code))
    return endBounce(ingest, send, { status: 'failed', detail });
  return makeDeadLetter(ingest, send, detail);
}
