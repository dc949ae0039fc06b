import { setTimeout as sleep } from 'node:timers/promises';
import { type OwnWords, Refusal, type SessionIds, sessionKey } from '@recado/contracts';
import { StartupError } from '@recado/platform';
import { isSame } from '@recado/platform/http/guard';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { hasPendingMessage } from '../../inputs/messages.ts';
import type { Ingest } from '../../inputs/order.ts';
import { acceptIncoming } from '../accept.ts';
import { decide } from '../buttons.ts';
import { BEST_EFFORT_MS, type Channel, REQUEST_TIMEOUT_MS, UPLOAD_TIMEOUT_MS } from '../channel.ts';
import { type Download, type DownloadOptions, download, Missing, TooLarge } from '../download.ts';
import { Root, Setting } from '../settings.ts';
import { reportUnknown } from '../unknown.ts';
import { withLinkedUser } from '../users.ts';
import { parseBody, requireHeader } from '../verify.ts';
import { type Call, clientFor, Refused } from './client.ts';
import { keepPolling } from './poll.ts';
import { requestsFor } from './send.ts';
import { ChatAddress, type Inbound, parseInbound } from './updates.ts';

const Settings = z.object({
  botToken: Setting.regex(/^[\w:-]+$/, 'must be the token from BotFather, such as 123456:ABC-DEF'),
  webhookSecret: Setting.regex(/^[\w-]{1,256}$/, 'must be up to 256 letters, digits, "-" or "_"').optional(),
  apiUrl: Root.default('https://api.telegram.org'),
});
type Settings = z.infer<typeof Settings>;

const SECRET_HEADER = 'X-Telegram-Bot-Api-Secret-Token';
/** Telegram shows the typing indicator for 5 s. It is renewed for a minute at most. */
const TYPING = { everyMs: 4_500, times: 13 };

export function open(app: string, config: unknown, words: OwnWords): Channel {
  const settings = Settings.parse(config);
  const { botToken, webhookSecret } = settings;
  const [call, upload] = [clientFor(settings), clientFor(settings, UPLOAD_TIMEOUT_MS / 1000)];
  const bestEffort = (request: Parameters<Call>[1]): Promise<unknown> =>
    call(AbortSignal.timeout(BEST_EFFORT_MS), request).catch(() => {});
  const typingIn = new Set<string>();
  let username: string | undefined;

  async function namesTheBot(text: string): Promise<boolean> {
    if (!text.includes('@')) return false;
    username ??= (await call(AbortSignal.timeout(REQUEST_TIMEOUT_MS), (api, signal) => api.getMe(signal)))
      .username;
    return new RegExp(`@${username}\\b`, 'i').test(text);
  }

  async function showTyping({ db }: Ingest, ids: SessionIds, { chat, topic }: ChatAddress): Promise<void> {
    const key = sessionKey(ids);
    if (typingIn.has(key)) return;
    typingIn.add(key);
    for (let times = 0; times < TYPING.times; times++) {
      if (times > 0 && !(await hasPendingMessage(db, ids).catch(() => false))) break;
      await bestEffort((api, signal) =>
        api.sendChatAction(chat, 'typing', { message_thread_id: topic }, signal),
      );
      await sleep(TYPING.everyMs, undefined, { ref: false });
    }
    typingIn.delete(key);
  }

  /** Says whether an answer will follow. */
  async function handle(ingest: Ingest, inbound: Inbound): Promise<boolean> {
    if (inbound.decision) return decide(ingest, inbound.ids, inbound.decision);
    if (inbound.tap && isBlank(inbound.text)) return false;
    const isAddressed = inbound.addressed || (await namesTheBot(inbound.text));
    const { album, edit } = inbound;
    // An album's other items, or the message before its edit, may have been addressed to the bot.
    if (!isAddressed && !album && !edit) return false;
    return acceptIncoming(ingest, {
      ...inbound,
      album: album && { ...album, isAddressed },
      edit: edit && { countsAlone: edit.countsAlone && isAddressed },
    });
  }

  async function store(ingest: Ingest, update: unknown): Promise<void> {
    const { inbound, unknown } = parseInbound(app, Number.parseInt(botToken, 10), update);
    if (unknown) reportUnknown(ingest, app, 'telegram', unknown);
    if (!inbound) return;
    const { tap, decision } = inbound;
    const ids = await withLinkedUser(ingest.db, inbound.ids);
    const address = ChatAddress.parse(inbound.destination.address);
    const isAnswered = await handle(ingest, { ...inbound, ids });
    if (isAnswered) void showTyping(ingest, ids, address);
    if (!tap) return;
    // The button spins until this is answered.
    void bestEffort((api, signal) => api.answerCallbackQuery(tap.id, {}, signal));
    if (decision && tap.from.id === address.chat)
      void bestEffort((api, signal) =>
        api.editMessageReplyMarkup(address.chat, tap.message.message_id, {}, signal),
      );
  }

  const telegram: Channel = {
    requestsFor: (context, reply) => requestsFor({ call, upload }, words, context, reply),
    isAboutRecipient: ({ message }) =>
      /^Telegram answered (?:403|400: Bad Request: chat not found)/.test(message),
    limits: async () => ({ perSecond: 30 }),
    download: (id, options) => downloadFile(settings, call, id, options),
    async check(signal) {
      const { url } = await call(signal, (api, signal) => api.getWebhookInfo(signal));
      if (url && !webhookSecret)
        throw new StartupError(
          'The bot has a webhook, so it cannot poll. Set webhookSecret, or call deleteWebhook.',
        );
      if (!url && webhookSecret)
        throw new StartupError('The bot has no webhook. Call setWebhook, or unset webhookSecret to poll.');
    },
  };

  if (webhookSecret)
    telegram.receive = async (ingest, request) => {
      if (!isSame(requireHeader(request, SECRET_HEADER), webhookSecret))
        throw new Refusal('unauthorized', `${SECRET_HEADER} is not the webhookSecret in the config.`);
      await store(ingest, parseBody(request));
    };
  else telegram.listen = (ingest) => keepPolling(ingest, app, settings, (update) => store(ingest, update));
  return telegram;
}

async function downloadFile(
  { botToken, apiUrl }: Settings,
  call: Call,
  id: string,
  options: DownloadOptions,
): Promise<Download> {
  const file = await call(options.signal, (api, signal) => api.getFile(id, signal)).catch(
    (error: unknown) => {
      if (!(error instanceof Refused && /\bfile/.test(error.message))) throw error;
      throw /too big/.test(error.message) ? new TooLarge() : new Missing();
    },
  );
  if (!file.file_path) throw new Missing();
  if ((file.file_size ?? 0) > options.maxBytes) throw new TooLarge();
  const files = new URL(`${apiUrl}/file/bot${botToken}/`).href;
  return download(
    { name: 'Telegram', isOwn: ({ href }) => href.startsWith(files) },
    files + file.file_path,
    options,
  );
}
