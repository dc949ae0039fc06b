import { type OwnWords, Refusal } from '@recado/contracts';
import { isSame } from '@recado/platform/http/guard';
import { DAY_MS } from '@recado/text';
import { z } from 'zod';
import type { Channel } from '../channel.ts';
import { Root, Setting, Token } from '../settings.ts';
import { reportUnknown } from '../unknown.ts';
import { parseBody, type Signing, verifySignature } from '../verify.ts';
import { readLatest } from './contacts.ts';
import { parseBatch } from './events.ts';
import { ABOUT_RECIPIENT, Graph, Refused } from './graph.ts';
import { store } from './receive.ts';
import { type BusinessNumber, requestsFor } from './send.ts';

const Settings = z.object({
  phoneNumberId: Setting.regex(/^\w{1,32}$/, "must be Meta's id for the number, and not the number itself"),
  accessToken: Token,
  appSecret: Setting,
  verifyToken: Setting,
  template: z.object({ name: Setting, language: Setting }).optional(),
  messagesPerSecond: Setting.regex(/^[1-9]\d{0,3}$/, 'must be a number from 1 to 9999')
    .transform(Number)
    .default(80),
  apiUrl: Root.optional(),
});

/** Meta raises a business's limit within hours, at the soonest. */
const LIMIT_KEPT_MS = 60_000;

const SIGNING: Signing = { signatureHeader: 'X-Hub-Signature-256', label: 'sha256=' };

const Handshake = z.object({
  'hub.mode': z.literal('subscribe'),
  'hub.verify_token': z.string(),
  'hub.challenge': z.string(),
});

export function open(app: string, config: unknown, words: OwnWords): Channel {
  const settings = Settings.parse(config);
  const { phoneNumberId, appSecret, verifyToken, template } = settings;
  const graph = new Graph(settings);

  const business: BusinessNumber = { app, graph, words, template };
  const limit: { perDay?: number; askedAt: number } = { askedAt: 0 };

  return {
    account: phoneNumberId,

    handshake(query) {
      const asked = Handshake.safeParse(query).data;
      if (asked && isSame(asked['hub.verify_token'], verifyToken)) return asked['hub.challenge'];
      throw new Refusal('forbidden', 'A subscription needs the verifyToken in the config.');
    },

    async receive(ingest, request) {
      verifySignature(request, SIGNING, appSecret);
      const batch = parseBatch(phoneNumberId, parseBody(request));
      for (const kind of batch.unknown) reportUnknown(ingest, app, 'whatsapp', kind);
      await store(ingest, business, batch);
    },

    requestsFor: (context, reply) => requestsFor(business, context, reply),
    isAboutRecipient: (failure) => failure instanceof Refused && ABOUT_RECIPIENT.has(failure.fault.code),

    async limits() {
      if (limit.askedAt < Date.now() - LIMIT_KEPT_MS)
        Object.assign(limit, {
          askedAt: Date.now(),
          perDay: await graph.messagingLimit().catch(() => limit.perDay),
        });
      return { perSecond: settings.messagesPerSecond, perDay: limit.perDay };
    },

    async replyWindow(db, ids) {
      const { writtenAt } = await readLatest(db, ids);
      return { closesAt: writtenAt * 1000 + DAY_MS, holdsReplies: settings.template !== undefined };
    },

    download: (id, options) => graph.download(id, options),
    check: (signal) => graph.check(signal),
  };
}
