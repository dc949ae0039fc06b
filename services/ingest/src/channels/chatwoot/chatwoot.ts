import { PermanentFailure, type ServiceContext } from '@recado/platform';
import { z } from 'zod';
import { type Reply, type Step, withChoices } from '../../replies/deliver.ts';
import { acceptIncoming } from '../accept.ts';
import { type Channel, COURTESY_MS } from '../channel.ts';
import { type Download, download, Foreign, type Room } from '../download.ts';
import { deliveryKey, wasReceived } from '../redelivery.ts';
import { request } from '../request.ts';
import { Root, Setting, Token } from '../settings.ts';
import { jsonOf, type Signing, verifySignature, verifyToken } from '../verify.ts';
import { type Conversation, chatOf, readCustody, recordNews, sessionOf } from './conversations.ts';
import { isWithBot } from './custody.ts';
import { heardIn, Standing, statusOf } from './events.ts';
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

const Place = z.object({ account: z.int(), id: z.int(), inbox: z.string().nullish() });

export function open(app: string, config: unknown): Channel {
  const settings = Settings.parse(config);
  const { accountId: account, webhookSecret, urlToken, logHandoffs } = settings;

  return {
    async receive(context, signed) {
      if (webhookSecret) verifySignature(signed, SIGNING, webhookSecret);
      if (urlToken) verifyToken(signed, urlToken);
      const heard = heardIn(settings, jsonOf(signed));
      if (!heard) return;

      const { id, meta, channel: inbox } = heard.conversation;
      const conversation = { app, user: `chatwoot:${account}:${meta.sender.id}`, account, id };
      const [chat, messageId] = [chatOf(conversation), heard.written?.id ?? heard.said?.messageId];
      if (messageId && (await wasReceived(context.db, deliveryKey(app, chat, messageId)))) return;
      const { custody, answer } = await recordNews(
        context,
        conversation,
        heard.news,
        logHandoffs ? heard.said : undefined,
      );
      if (!answer || !heard.written) return;
      await acceptIncoming(context, {
        ...heard.written,
        chat,
        ids: sessionOf(conversation, custody),
        destination: { channel: 'chatwoot', address: { account, id, inbox } },
      });
      void showTyping(settings, { account, id }, 'on');
    },

    stepsFor: (context, reply) => stepsFor(settings, context, reply),

    download: (source, room) => downloadFrom(settings, source, room),

    /** No conversation has the number 0, but Chatwoot looks at the token before it says so. */
    async check(signal) {
      const { address, headers } = apiOf(settings, { account, id: 0 });
      const init = { method: 'POST', headers, body: '{}', redirect: 'manual', signal } as const;
      const { status } = await fetch(`${address}/messages`, init);
      if (status !== 404) throw new Error(`Chatwoot answered ${status}`);
    },
  };
}

const apiOf = (
  { url, botToken }: Settings,
  { account, id }: z.infer<typeof Place>,
): { address: string; headers: Record<string, string> } => ({
  address: `${url}/api/v1/accounts/${account}/conversations/${id}`,
  headers: { api_access_token: botToken, 'content-type': 'application/json' },
});

/** Chatwoot sends the reader on to its storage, such as S3, but serves the same file itself under another path. */
function downloadFrom({ url }: Settings, source: string, room: Room): Promise<Download> {
  const host = { name: 'Chatwoot', isOwn: ({ origin }: URL) => origin === new URL(url).origin };
  const proxied = source.replace('/active_storage/blobs/redirect/', '/active_storage/blobs/proxy/');
  return download(host, source, room).catch((error: unknown) =>
    error instanceof Foreign && proxied !== source ? download(host, proxied, room) : Promise.reject(error),
  );
}

/** A courtesy, which never fails. Older releases do not let a bot show it. */
async function showTyping(
  settings: Settings,
  place: z.infer<typeof Place>,
  status: 'on' | 'off',
): Promise<void> {
  const { address, headers } = apiOf(settings, place);
  const [body, signal] = [JSON.stringify({ typing_status: status }), AbortSignal.timeout(COURTESY_MS)];
  await request('Chatwoot', `${address}/toggle_typing_status`, {
    method: 'POST',
    headers,
    body,
    signal,
  }).catch(() => {});
}

function stepsFor(settings: Settings, context: ServiceContext, reply: Reply): Step[] {
  const { app, user, session, outcome } = reply;
  const text = withChoices(reply);
  // Messages that follow a hand-off end `handed_off` too, but with no reply.
  if (!text) return [];

  const { account, id, inbox } = Place.parse(reply.address);
  const conversation: Conversation = { app, user, account, id };
  const { address, headers } = apiOf(settings, conversation);

  const post = (path: string, body: object, signal: AbortSignal): Promise<unknown> =>
    request('Chatwoot', `${address}/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      signal,
    });

  const messages = (texts: string[], isNote = false): Step[] =>
    texts.map(
      (content) => (signal) =>
        post('messages', { content, message_type: 'outgoing', private: isNote }, signal),
    );

  async function handOver(signal: AbortSignal): Promise<void> {
    const at = Date.now();
    await post('toggle_status', { status: 'open' }, signal);
    await recordNews(context, conversation, { status: 'open', at });
  }

  /** Asks Chatwoot, whose webhook may still be on its way. Older releases do not let a bot ask. */
  async function isStillOurs(signal: AbortSignal): Promise<boolean> {
    const at = Date.now();
    const shown = await request('Chatwoot', address, { headers, signal }, (answer) => answer.json()).catch(
      (error: unknown) => (error instanceof PermanentFailure ? undefined : Promise.reject(error)),
    );
    const status = statusOf(Standing.catch({ status: 'pending' }).parse(shown), settings.botId);
    if (status !== 'pending') await recordNews(context, conversation, { status, at });
    const custody = await readCustody(context.db, conversation);
    return status === 'pending' && isWithBot(custody) && sessionOf(conversation, custody).session === session;
  }

  const steps = messages(chatwootMessages(text, inbox));
  if (outcome?.status === 'handed_off') {
    const note = `Handed off: ${outcome.handoffReason ?? 'no reason was given.'}`;
    steps.push(...messages(chatwootMessages(note), true), handOver);
  }
  // A reminder is due even if the conversation is resolved. During a hand-off the agent writes none.
  if (reply.isUnprompted) return steps;
  const guarded = steps.map(
    (step): Step =>
      async (signal) =>
        (await isStillOurs(signal)) && step(signal),
  );
  return [...guarded, () => showTyping(settings, conversation, 'off')];
}
