// All of a developer's WhatsApp numbers share one address. Each number's part of a request goes to the app that has the
// number, which checks the request against its own secret.
import { Refusal } from '@recado/contracts';
import type { Ingest } from '../inputs/order.ts';
import { numbersIn } from './built-in/whatsapp/numbers.ts';
import type { Channels, OpenChannel, ReadRequest } from './channel.ts';

/** Each app that is named reads the whole batch. */
const MAX_NUMBERS = 1_000;

/** `app` is the one in the address. It need not exist any more. */
export async function receiveCallback(
  ingest: Ingest,
  channels: Channels,
  app: string,
  request: ReadRequest,
): Promise<void> {
  const own = channels.get(app)?.get('whatsapp');
  const numbers = numbersIn(request);
  if (numbers.length > MAX_NUMBERS)
    throw new Refusal('too-large', `A batch may name ${MAX_NUMBERS} numbers.`);
  const wanted = new Set(numbers);
  const found: OpenChannel[] = own && wanted.delete(own.account ?? '') ? [own] : [];
  for (const ofApp of wanted.size > 0 ? channels.values() : []) {
    const channel = ofApp.get('whatsapp');
    if (channel && wanted.delete(channel.account ?? '')) found.push(channel);
  }

  // One app's failure must not keep the others from their messages. Those that come again are recognised.
  const receivers = found.length > 0 ? found : [own ?? []].flat();
  const results = await Promise.allSettled(receivers.map((channel) => channel.receive?.(ingest, request)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  if (receivers.length > 0 && wanted.size === 0) return;

  // The number may be that of an app whose settings cannot be read. After a 503, Meta sends the batch again for a week.
  if (ingest.apps.hasStopped) throw new Refusal('unavailable', 'An app cannot run at the moment.');
  if (receivers.length === 0) throw new Refusal('not-found', 'There is no such channel that takes requests.');
  const [number = ''] = wanted;
  const named = /^\w{1,32}$/.test(number) ? `the phoneNumberId ${number}` : 'a phoneNumberId';
  await ingest.outages.report(
    'channel',
    `WhatsApp sent something for ${named}, which no app has. It was dropped`,
  );
}
