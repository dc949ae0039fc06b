import { PermanentFailure, type ServiceContext } from '@recado/platform';
import { z } from 'zod';
import { type ChannelRequest, type Reply, withChoices } from '../../replies/deliver.ts';
import { acceptIncoming } from '../accept.ts';
import { BEST_EFFORT_MS, type Channel } from '../channel.ts';
import { type Download, type DownloadOptions, download, ForeignHost } from '../download.ts';
import { deliveryKey, markReceived, wasReceived } from '../redelivery.ts';
import { request } from '../request.ts';
import { Root, Setting, Token } from '../settings.ts';
import { parseBody, type Signing, verifySignature, verifyToken } from '../verify.ts';
import { type Conversation, chatId, currentSession, readState, recordUpdate } from './conversations.ts';
import { ConversationStatus, effectiveStatus, parseInbound } from './events.ts';
import { isWithBot } from './state.ts';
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

export function open(app: string, config: unknown): Channel {
  const settings = Settings.parse(config);
  const { accountId: account, webhookSecret, urlToken, logHandoffs } = settings;

  return {
    async receive(context, signed) {
      if (webhookSecret) verifySignature(signed, SIGNING, webhookSecret);
      if (urlToken) verifyToken(signed, urlToken);
      const inbound = parseInbound(settings, parseBody(signed));
      if (!inbound) return;

      const { id, meta, channel: inbox } = inbound.conversation;
      const conversation = { app, user: `chatwoot:${account}:${meta.sender.id}`, account, id };
      const [chat, messageId] = [chatId(conversation), inbound.written?.id ?? inbound.said?.messageId];
      const key = messageId && deliveryKey(app, chat, messageId);
      if (key && (await wasReceived(context.db, key))) return;
      const { state, answer } = await recordUpdate(
        context,
        conversation,
        inbound.update,
        logHandoffs ? inbound.said : undefined,
      );
      if (!answer || !inbound.written) return void (key && (await markReceived(context.db, key)));
      await acceptIncoming(context, {
        ...inbound.written,
        chat,
        ids: currentSession(conversation, state),
        destination: { channel: 'chatwoot', address: { account, id, inbox } },
      });
      void showTyping(settings, { account, id }, 'on');
    },

    requestsFor: (context, reply) => requestsFor(settings, context, reply),

    download: (source, options) => downloadFrom(settings, source, options),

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

/** A file's URL may redirect to storage such as S3, which we do not follow. Chatwoot's proxy path serves the same file. */
function downloadFrom({ url }: Settings, source: string, options: DownloadOptions): Promise<Download> {
  const host = { name: 'Chatwoot', isOwn: ({ origin }: URL) => origin === new URL(url).origin };
  const proxied = source.replace('/active_storage/blobs/redirect/', '/active_storage/blobs/proxy/');
  return download(host, source, options).catch((error: unknown) =>
    error instanceof ForeignHost && proxied !== source
      ? download(host, proxied, options)
      : Promise.reject(error),
  );
}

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
    request('Chatwoot', `${address}/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      signal,
    });

  const messages = (texts: string[], isPrivate = false): ChannelRequest[] =>
    texts.map(
      (content) => (signal) =>
        post('messages', { content, message_type: 'outgoing', private: isPrivate }, signal),
    );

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

  const requests = messages(chatwootMessages(text, inbox));
  if (outcome?.status === 'handed_off') {
    const reason = `Handed off: ${outcome.handoffReason ?? 'no reason was given.'}`;
    requests.push(...messages(chatwootMessages(reason), true), handOver);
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
