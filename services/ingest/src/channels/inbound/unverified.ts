// With a wrong signing secret every request is refused, which must be a problem in the status. But anyone can post to a
// channel's address, so refusals count only while no request verifies. A new secret opens the channel anew.
import { Refusal } from '@recado/contracts';
import { DAY_MS, MINUTE_MS } from '@recado/text';
import { channelPart } from '../../replies/sender.ts';
import type { AppChannel, OpenChannel } from '../channel.ts';

/** For this long after a request has verified, refused ones are taken to be a stranger's. */
const TRUSTED_MS = DAY_MS;
/** However many requests are refused, the problem is written only this often. */
const REPORT_EVERY_MS = MINUTE_MS;

const SECRET_NAMES = new Map([
  ['whatsapp', 'appSecret'],
  ['slack', 'signingSecret'],
  ['telegram', 'webhookSecret'],
  ['chatwoot', 'webhookSecret or urlToken'],
]);

type Receive = NonNullable<OpenChannel['receive']>;

export function reportingUnverified({ app, name, title }: AppChannel, receive: Receive): Receive {
  const secret = SECRET_NAMES.get(name) ?? 'signing secret';
  const detail = `On ${channelPart(app, name)}, requests fail verification and are refused. Its ${secret} is probably not the one that ${title} uses. The log has each refusal`;
  let nextReportAt = 0;

  return async (ingest, request) => {
    async function report(): Promise<void> {
      if (Date.now() < nextReportAt) return;
      nextReportAt = Date.now() + REPORT_EVERY_MS;
      await ingest.outages.report('channel', detail).catch(() => {});
    }

    const response = await receive(ingest, request).catch(async (error: unknown) => {
      if (error instanceof Refusal && ['unauthorized', 'forbidden'].includes(error.code)) await report();
      throw error;
    });
    const status = response?.status ?? 200;
    if (status === 401 || status === 403) await report();
    if (status < 300) {
      nextReportAt = Date.now() + TRUSTED_MS;
      await ingest.outages.withdraw('channel', detail).catch(() => {});
    }
    return response;
  };
}
