import { randomUUID } from 'node:crypto';
import { PermanentFailure, type ServiceContext } from '@recado/platform';
import { z } from 'zod';
import { type ChannelRequest, type Reply, withChoices } from '../../replies/deliver.ts';
import { acceptIncoming } from '../accept.ts';
import { BEST_EFFORT_MS, type Channel } from '../channel.ts';
import { withDescriptions } from '../message.ts';
import { describeQuoted } from '../quotes.ts';
import { deliveryKey, markReceived, wasReceived } from '../redelivery.ts';
import { request } from '../request.ts';
import { type Send, saveMessageId, saveSend } from '../sends.ts';
import { Root, Setting, Token } from '../settings.ts';
import { reportUnknown } from '../unknown.ts';
import { parseBody, type Signing, verifySignature, verifyToken } from '../verify.ts';
import { type Conversation, chatId, currentSession, readState, recordUpdate } from './conversations.ts';
import { ConversationStatus, effectiveStatus, parseInbound } from './events.ts';
import { downloadFile } from './files.ts';
import { isForTheLog, isWithBot } from './state.ts';
import { chatwootMessages } from './text.ts';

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
type Settings = z.infer<typeof Settings>;

const SIGNING: Signing = {
  signatureHeader: 'X-Chatwoot-Signature',
  label: 'sha256=',
  timestamp: { header: 'X-Chatwoot-Timestamp', beforeBody: (timestamp) => `${timestamp}.` },
};

const ChatAddress = z.object({ account: z.int(), id: z.int(), inbox: z.string().nullish() });

const Created = z.object({ id: z.int() });

export function open(app: string, config: unknown): Channel {
  const settings = Settings.parse(config);
  const { accountId: account, webhookSecret, urlToken, logHandoffs } = settings;

  return {
    async receive(context, signed) {
      if (webhookSecret) verifySignature(signed, SIGNING, webhookSecret);
      if (urlToken) verifyToken(signed, urlToken);
      const { inbound, unknown } = parseInbound(settings, parseBody(signed));
      if (unknown) reportUnknown(context, app, 'chatwoot', unknown);
      if (!inbound) return;

      const { id, meta, channel: inbox } = inbound.conversation;
      const conversation = { app, user: `chatwoot:${account}:${meta.sender.id}`, account, id };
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

const endpoint = (
  { url, botToken }: Settings,
  { account, id }: z.infer<typeof ChatAddress>,
): { address: string; headers: Record<string, string> } => ({
  address: `${url}/api/v1/accounts/${account}/conversations/${id}`,
  headers: { api_access_token: botToken, 'content-type': 'application/json' },
});

/** Chatwoot's ids are unique only on one server, and each app may have its own. */
const sentId = (conversation: Conversation, id: number): string =>
  `${conversation.app}:${chatId(conversation)}:${id}`;

const wordsSent = ({ reply, requestIndex }: Send): string | undefined =>
  chatwootMessages(withChoices(reply), ChatAddress.parse(reply.address).inbox)[requestIndex];

/** Never throws. Older Chatwoot releases do not let a bot show the typing indicator. */
async function showTyping(
  settings: Settings,
  conversation: z.infer<typeof ChatAddress>,
  status: 'on' | 'off',
): Promise<void> {
  const { address, headers } = endpoint(settings, conversation);
  const [body, signal] = [JSON.stringify({ typing_status: status }), AbortSignal.timeout(BEST_EFFORT_MS)];
  await request('Chatwoot', `${address}/toggle_typing_status`, {
    method: 'POST',
    headers,
    body,
    signal,
  }).catch(() => {});
}

function requestsFor(settings: Settings, context: ServiceContext, reply: Reply): ChannelRequest[] {
  const { app, user, session, outcome } = reply;
  const text = withChoices(reply);
  // Messages that follow a hand-off end `handed_off` too, but with no reply.
  if (!text) return [];

  const { account, id, inbox } = ChatAddress.parse(reply.address);
  const conversation: Conversation = { app, user, account, id };
  const { address, headers } = endpoint(settings, conversation);

  const post = (path: string, body: object, signal: AbortSignal): Promise<unknown> =>
    request(
      'Chatwoot',
      `${address}/${path}`,
      { method: 'POST', headers, body: JSON.stringify(body), signal },
      (answer) => answer.json().catch(() => undefined),
    );

  const postMessage = (content: string, isPrivate: boolean, signal: AbortSignal): Promise<unknown> =>
    post('messages', { content, message_type: 'outgoing', private: isPrivate }, signal);

  /** Its id is stored, since the customer may quote it. */
  const message =
    (content: string, requestIndex: number): ChannelRequest =>
    async (signal) => {
      const send = { reply, requestIndex, sentAt: Date.now() };
      await saveSend(context, send);
      const created = Created.safeParse(await postMessage(content, false, signal)).data;
      if (created) await saveMessageId(context, send, sentId(conversation, created.id));
    };
  const note =
    (content: string): ChannelRequest =>
    (signal) =>
      postMessage(content, true, signal);

  async function handOver(signal: AbortSignal): Promise<void> {
    const at = Date.now();
    await post('toggle_status', { status: 'open' }, signal);
    await recordUpdate(context, conversation, { status: 'open', at });
  }

  /** Asks Chatwoot, since the webhook of a takeover may still be on its way. Its older releases refuse a bot's read. */
  async function isStillOurs(signal: AbortSignal): Promise<boolean> {
    const at = Date.now();
    const shown = await request('Chatwoot', address, { headers, signal }, (answer) => answer.json()).catch(
      (error: unknown) => (error instanceof PermanentFailure ? undefined : Promise.reject(error)),
    );
    const status = effectiveStatus(
      ConversationStatus.catch({ status: 'pending' }).parse(shown),
      settings.botId,
    );
    if (status !== 'pending') await recordUpdate(context, conversation, { status, at });
    const state = await readState(context.db, conversation);
    return (
      status === 'pending' && isWithBot(state) && currentSession(conversation, state).session === session
    );
  }

  const requests = chatwootMessages(text, inbox).map(message);
  if (outcome?.status === 'handed_off') {
    const reason = `Handed off: ${outcome.handoffReason ?? 'no reason was given.'}`;
    requests.push(...chatwootMessages(reason).map(note), handOver);
  }
  // A reminder is due even if the conversation is resolved. During a hand-off the agent writes none.
  if (reply.isUnprompted) return requests;
  const guarded = requests.map(
    (send): ChannelRequest =>
      async (signal) =>
        (await isStillOurs(signal)) && send(signal),
  );
  return [...guarded, () => showTyping(settings, conversation, 'off')];
}
