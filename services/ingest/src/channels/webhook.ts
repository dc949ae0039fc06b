// Outcomes for any other channel, signed as Standard Webhooks describes.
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

export function open(app: string, config: unknown): Channel {
  const { url, secret } = Settings.parse(config);
  const signer = new Webhook(secret);

  return {
    requestsFor(_context, { id, user, session, messageId, text, outcome, approval, endedAt }) {
      const body = encodeJson({
        type: outcome ? 'message.ended' : approval ? 'approval.requested' : 'reply.written',
        timestamp: new Date(endedAt).toISOString(),
        data: {
          app,
          userId: user,
          sessionId: session,
          messageId,
          ...(outcome ?? approval ?? { reply: { text } }),
        },
      });
      const post: ChannelRequest = async ({ signal }) => {
        const now = new Date();
        const headers = {
          'content-type': 'application/json',
          'webhook-id': id,
          'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
          'webhook-signature': signer.sign(id, now, body),
        };
        await request('The webhook', url, { method: 'POST', headers, body, signal });
        // The request for an approval is for the business, and is no part of the reply.
        return approval ? undefined : SENT;
      };
      return [post];
    },
    limits: async () => ({ perSecond: 100 }),
    // Any HTTP answer shows that the endpoint is reachable.
    check: (signal) => fetch(url, { method: 'HEAD', redirect: 'manual', signal }),
  };
}
