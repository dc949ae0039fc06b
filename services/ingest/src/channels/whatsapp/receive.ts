// Stores what a webhook brings. Anything but a 200 makes WhatsApp send all of it again, so each piece may come twice.
import { type SessionIds, userKey } from '@recado/contracts';
import { type Ingest, setAddress } from '../../inputs/order.ts';
import { acceptIncoming, MAX_MESSAGES_A_MINUTE_BY_PHONE } from '../accept.ts';
import { decide } from '../buttons.ts';
import { inReplyTo, lines } from '../message.ts';
import { deliveryKey, markReceived, wasReceived } from '../redelivery.ts';
import { isTemplate, keepForAnswer, makeDeadLetter, sendWaiting } from './bounces.ts';
import { addressOf, chatOf, noteHeard, sessionOf } from './contacts.ts';
import { type Failed, type Heard, idOf, type News } from './events.ts';
import { explained, WINDOW_CLOSED } from './graph.ts';
import { quotedWords } from './quotes.ts';
import { findSend } from './sends.ts';

const LATE = '[Written before the previous message, and delivered late]';

interface Line {
  app: string;
  hasTemplate: boolean;
  showTyping(messageId: string): void;
}

/** Each user's messages in their order, and the users side by side. One user's refusal holds back no other's. */
export async function store(ingest: Ingest, line: Line, { heard, failed }: News): Promise<void> {
  // First, since messages under the new id may be in the same batch.
  for (const one of heard) if (one.is === 'new id') await changeId(ingest, line.app, one);

  const byUser = new Map<string, Heard[]>();
  for (const one of heard) byUser.set(idOf(one.who), [...(byUser.get(idOf(one.who)) ?? []), one]);
  const results = await Promise.allSettled([
    ...[...byUser.values()].map(async (theirs) => {
      let latest: string | undefined;
      for (const one of theirs) if (await hear(ingest, line.app, one)) latest = one.id;
      if (latest) line.showTyping(latest);
    }),
    ...failed.map((one) => bounce(ingest, line, one)),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** Says whether an answer will follow. */
async function hear(ingest: Ingest, app: string, heard: Heard): Promise<boolean> {
  if (heard.is === 'new id') return false;
  const { db } = ingest;
  const chat = chatOf(heard.who);
  const key = deliveryKey(app, chat, heard.id);
  if (await wasReceived(db, key)) return false;

  const ids = await sessionOf(db, app, heard.who);
  const latestAt = await openWindow(ingest, ids, heard);
  if (heard.is === 'decision') {
    const isDecided = await decide(ingest, ids, heard.decision);
    await markReceived(db, key);
    return isDecided;
  }
  const { written, quotes, who, writtenAt } = heard;
  const text = lines(
    writtenAt < latestAt && LATE,
    quotes && inReplyTo(await quotedWords(db, ids, quotes)),
    written.text,
  );
  return acceptIncoming(
    ingest,
    { ...written, text, ids, chat, destination: addressOf(who) },
    MAX_MESSAGES_A_MINUTE_BY_PHONE,
  );
}

function openWindow({ store }: Ingest, ids: SessionIds, { who, writtenAt }: Heard): Promise<number> {
  return store.inBatch(userKey(ids), async (tx) => {
    await store.generations.holdOne(tx, userKey(ids));
    const latestAt = await noteHeard(tx, ids, who, writtenAt, Date.now());
    await sendWaiting(tx, ids);
    return latestAt;
  });
}

async function changeId(
  { db, store }: Ingest,
  app: string,
  { id, who, now }: Heard & { is: 'new id' },
): Promise<void> {
  const key = deliveryKey(app, chatOf(who), id);
  if (await wasReceived(db, key)) return;
  const ids = await sessionOf(db, app, who);
  await store.writeAsPresent(userKey(ids), async (tx) => {
    await markReceived(tx, key);
    // The user has not written, so no window opens.
    await noteHeard(tx, ids, now, 0, 0);
    await setAddress(tx, ids, addressOf(now));
  });
}

async function bounce(ingest: Ingest, { app, hasTemplate }: Line, { id, tag, fault }: Failed): Promise<void> {
  const send = await findSend(ingest.db, app, id, tag);
  if (!send)
    return ingest.log.warn(
      { app, code: fault.code },
      'WhatsApp did not deliver a message that is not known here',
    );
  const mayWait = hasTemplate && fault.code === WINDOW_CLOSED && !isTemplate(send.reply);
  const failure = `WhatsApp took the message, and then failed with ${explained(fault)}`;
  await (mayWait ? keepForAnswer(ingest, send) : makeDeadLetter(ingest, send, failure));
}
