// Outcomes for any other channel, signed as Standard Webhooks describes. An app's events are posted in the same way.
import { encodeJson } from '@recado/contracts';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { SENT } from '../replies/pieces.ts';
import type { ChannelRequest } from '../replies/sender.ts';
import type { Channel } from './channel.ts';
import { request } from './request.ts';
import { HttpUrl, Setting } from './settings.ts';

const Settings = z.object({
  url: HttpUrl,
  secret: Setting.refine(
    (secret) =>
      z
        .base64()
        .min(32)
        .safeParse(/^whsec_(.*)$/.exec(secret)?.[1]).success,
    'must be "whsec_" and at least 24 bytes in base64, as from: echo whsec_$(openssl rand -base64 32)',
  ),
});

export interface Endpoint extends Required<Pick<Channel, 'check'>> {
  /** Throws unless the answer is a success. `id` must be the same in every attempt. */
  post(id: string, content: object, signal: AbortSignal): Promise<unknown>;
}

/** `name` is what an error calls it. */
export function openEndpoint(name: string, config: unknown): Endpoint {
  const { url, secret } = Settings.parse(config);
  const signer = new Webhook(secret);
  return {
    post(id, content, signal) {
      const [now, body] = [new Date(), encodeJson(content)];
      const headers = {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': signer.sign(id, now, body),
      };
      return request(name, url, { method: 'POST', headers, body, signal });
    },
    // Any HTTP answer shows that the endpoint is reachable.
    check: (signal) => fetch(url, { method: 'HEAD', redirect: 'manual', signal }),
  };
}

export function open(app: string, config: unknown): Channel {
  const { post, check } = openEndpoint('The webhook', config);
  return {
    requestsFor(_context, { id, user, session, messageId, text, outcome, approval, endedAt }) {
      const content = {
        type: outcome ? 'message.ended' : approval ? 'approval.requested' : 'reply.written',
        timestamp: new Date(endedAt).toISOString(),
        data: {
          app,
          userId: user,
          sessionId: session,
          messageId,
          ...(outcome ?? approval ?? { reply: { text } }),
        },
      };
      const send: ChannelRequest = async ({ signal }) => {
        await post(id, content, signal);
        // The request for an approval is for the business, and is no part of the reply.
        return approval ? undefined : SENT;
      };
      return [send];
    },
    limits: async () => ({ perSecond: 100 }),
    check,
  };
}
