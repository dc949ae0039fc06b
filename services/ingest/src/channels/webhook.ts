// Outcomes for any other channel, signed as Standard Webhooks describes. An app's events are posted in the same way.
import { encodeJson } from '@recado/contracts';
import type { BuiltInSettings } from '@recado/sdk/channels/settings';
import { Webhook } from 'standardwebhooks';
import { SENT } from '../replies/pieces.ts';
import type { ChannelRequest } from '../replies/sender.ts';
import { throwFailure } from './calls.ts';
import type { OpenChannel } from './channel.ts';
import { request } from './http/request.ts';

export interface Endpoint extends Required<Pick<OpenChannel, 'check'>> {
  /** Throws unless the answer is a success. `id` must be the same in every attempt. */
  post(id: string, content: object, signal: AbortSignal): Promise<unknown>;
}

/** `name` is what an error calls it. */
export function openEndpoint(name: string, { url, secret }: BuiltInSettings['webhook']): Endpoint {
  const signer = new Webhook(secret);
  return {
    post(id, content, signal) {
      const now = new Date();
      const body = encodeJson(content);
      const headers = {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': signer.sign(id, now, body),
      };
      return request(name, url, { method: 'POST', headers, body, signal }).catch(throwFailure);
    },
    // Any HTTP answer shows that the endpoint is reachable.
    check: (signal) => fetch(url, { method: 'HEAD', redirect: 'manual', signal }),
  };
}

/** It does not use `defineChannel`, since its receiver is a program, which is given each outcome whole. */
export function open(app: string, settings: BuiltInSettings['webhook']): OpenChannel {
  const { post, check } = openEndpoint('The webhook', settings);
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
