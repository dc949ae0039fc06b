import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { acceptIncoming } from '../accept.ts';
import type { Channel } from '../channel.ts';
import { withDescriptions } from '../message.ts';
import { describeQuoted } from '../quotes.ts';
import { deliveryKey, markReceived, wasReceived } from '../redelivery.ts';
import { Root, Setting, Token } from '../settings.ts';
import { reportUnknown } from '../unknown.ts';
import { withLinkedUser } from '../users.ts';
import { parseBody, type Signing, verifySignature, verifyToken } from '../verify.ts';
import { chatId, currentSession, readState, recordUpdate } from './conversations.ts';
import { parseInbound } from './events.ts';
import { downloadFile } from './files.ts';
import { endpoint, requestsFor, sentId, showTyping, wordsSent } from './send.ts';
import { isForTheLog, isWithBot } from './state.ts';

const Settings = z
  .object({
    url: Root,
    accountId: Setting.regex(/^\d{1,15}$/, 'must be the number after /accounts/ in its address').transform(
      Number,
    ),
    botToken: Token,
    botId: Setting.regex(/^\d{1,15}$/, "must be the bot's number")
      .transform(Number)
      .optional(),
    webhookSecret: Setting.optional(),
    logHandoffs: z.boolean().optional(),
    urlToken: Setting.regex(/^[\w-]{16,}$/, 'must be at least 16 letters, digits, "-" or "_"').optional(),
  })
  .refine(
    ({ webhookSecret, urlToken }) => webhookSecret ?? urlToken,
    'needs webhookSecret, or urlToken for a Chatwoot that does not sign, and neither is set',
  );

const SIGNING: Signing = {
  signatureHeader: 'X-Chatwoot-Signature',
  label: 'sha256=',
  timestamp: { header: 'X-Chatwoot-Timestamp', beforeBody: (timestamp) => `${timestamp}.` },
};

export function open(app: string, config: unknown): Channel {
  const settings = Settings.parse(config);
  const { accountId: account, webhookSecret, urlToken, logHandoffs } = settings;

  return {
    isHelpDesk: true,

    async receive(context, signed) {
      if (webhookSecret) verifySignature(signed, SIGNING, webhookSecret);
      if (urlToken) verifyToken(signed, urlToken);
      const { inbound, unknown } = parseInbound(settings, parseBody(signed));
      if (unknown) reportUnknown(context, app, 'chatwoot', unknown);
      if (!inbound) return;

      const { id, meta, channel: inbox } = inbound.conversation;
      const conversation = await withLinkedUser(context.db, {
        app,
        user: `chatwoot:${account}:${meta.sender.id}`,
        account,
        id,
      });
      const [chat, messageId] = [chatId(conversation), inbound.written?.id ?? inbound.said?.messageId];
      const destination = { channel: 'chatwoot', address: { account, id, inbox } };
      const { written, quotes } = inbound;
      if (inbound.isUpdate && written) {
        const state = await readState(context.db, conversation);
        const isToAnswer =
          inbound.update.status === 'pending' && isWithBot(state) && Number(written.id) > state.lastEnded;
        if (!isToAnswer && !(logHandoffs && isForTheLog(state, Number(written.id)))) return;
        const edit = { id: `edit-${randomUUID()}`, originalId: written.id, edit: { countsAlone: false } };
        const ids = currentSession(conversation, state);
        return void (await acceptIncoming(context, { ...written, ...edit, chat, ids, destination }));
      }

      const key = messageId && deliveryKey(app, chat, messageId);
      if (key && (await wasReceived(context.db, key))) return;
      const { state, answer } = await recordUpdate(
        context,
        conversation,
        inbound.update,
        inbound.said,
        logHandoffs,
      );
      if (!answer || !written) return void (key && (await markReceived(context.db, key)));
      const ids = currentSession(conversation, state);
      const quoted = quotes && { ids, chat, id: String(quotes), sentId: sentId(conversation, quotes) };
      const quotation = quoted ? await describeQuoted(context.db, quoted, wordsSent) : undefined;
      await acceptIncoming(context, { ...withDescriptions(written, quotation), chat, ids, destination });
      void showTyping(settings, { account, id }, 'on');
    },

    requestsFor: (context, reply) => requestsFor(settings, context, reply),

    limits: async () => ({ perSecond: 10 }),

    download: (source, options) => downloadFile(settings.url, source, options),

    /** Conversation 0 never exists, and Chatwoot checks the token first. So 404 means that the token is good. */
    async check(signal) {
      const { address, headers } = endpoint(settings, { account, id: 0 });
      const init = { method: 'POST', headers, body: '{}', redirect: 'manual', signal } as const;
      const { status } = await fetch(`${address}/messages`, init);
      if (status !== 404) throw new Error(`Chatwoot answered ${status}`);
    },
  };
}
