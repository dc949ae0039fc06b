import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Answer, ChannelStandIn } from './stand-in.ts';

const KEY = Buffer.from('the stand-in’s key, of 32 bytes');

/** A receiver of Standard Webhooks. It checks the signature by the specification, and not with Recado's library. */
export class WebhookStandIn extends ChannelStandIn {
  readonly received: { id: unknown; type: string; data: Record<string, unknown> }[] = [];

  static start(): Promise<WebhookStandIn> {
    return new WebhookStandIn().listen();
  }

  get settings(): Record<string, string> {
    return { WEBHOOK_URL: this.url, WEBHOOK_SECRET: `whsec_${KEY.toString('base64')}` };
  }

  protected answer({ headers }: IncomingMessage, body: string): Answer {
    const { 'webhook-id': id, 'webhook-timestamp': seconds, 'webhook-signature': signature } = headers;
    const expected = createHmac('sha256', KEY).update(`${id}.${seconds}.${body}`).digest('base64');
    const isFresh = Math.abs(Date.now() / 1000 - Number(seconds)) < 300;
    if (signature !== `v1,${expected}` || !isFresh) return { status: 401 };
    this.received.push({ id, ...JSON.parse(body) });
    return { status: 200 };
  }
}
