import { setTimeout as sleep } from 'node:timers/promises';
import { isSame } from '@recado/platform/http/guard';
import {
  type Accepted,
  type Channel,
  type ChannelContext,
  ChannelError,
  type Download,
  type DownloadContext,
  defineChannel,
} from '@recado/sdk';
import { missing, tooLarge } from '@recado/sdk/channels/error';
import type { BuiltInSettings } from '@recado/sdk/channels/settings';
import { isBlank } from '@recado/text';
import { BEST_EFFORT_MS, REQUEST_TIMEOUT_MS, UPLOAD_TIMEOUT_MS } from '../../http/request.ts';
import { parseBody, readRequest, requireHeader } from '../../http/verify.ts';
import { decisionIn } from '../../text/buttons.ts';
import { type Access, type Call, clientFor, Refused } from './client.ts';
import { poller } from './poll.ts';
import { type Outgoing, render, send, sendFile } from './send.ts';
import { type ChatAddress, type Inbound, parseInbound } from './updates.ts';

type Recado = ChannelContext<ChatAddress>;

const SECRET_HEADER = 'X-Telegram-Bot-Api-Secret-Token';
/** Telegram shows the typing indicator for 5 s. It is renewed for a minute at most. */
const TYPING = { everyMs: 4_500, times: 13 };

export function open(settings: BuiltInSettings['telegram']): Channel<ChatAddress, Outgoing> {
  const { botToken, webhookSecret } = settings;
  const call = clientFor(settings);
  const upload = clientFor(settings, UPLOAD_TIMEOUT_MS / 1000);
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

  async function showTyping({ isWaiting }: Accepted, { chat, topic }: ChatAddress): Promise<void> {
    const key = `${chat} ${topic}`;
    if (typingIn.has(key)) return;
    typingIn.add(key);
    for (let times = 0; times < TYPING.times; times++) {
      if (times > 0 && !(await isWaiting().catch(() => false))) break;
      await bestEffort((api, signal) =>
        api.sendChatAction(chat, 'typing', { message_thread_id: topic }, signal),
      );
      await sleep(TYPING.everyMs, undefined, { ref: false });
    }
    typingIn.delete(key);
  }

  async function accept(recado: Recado, inbound: Inbound): Promise<Accepted | undefined> {
    const { tap, button, text, album, edit } = inbound;
    if (tap && isBlank(text) && !decisionIn(button)) return undefined;
    const isAddressed = inbound.addressed || (await namesTheBot(text));
    // An album's other items, or the message before its edit, may have been addressed to the bot.
    if (!isAddressed && !album && !edit) return undefined;
    return recado.accept({
      ...inbound,
      album: album && { ...album, isAddressed },
      edit: edit && { countsAlone: edit.countsAlone && isAddressed },
    });
  }

  async function store(recado: Recado, update: unknown): Promise<void> {
    const { inbound, unknown } = parseInbound(Number.parseInt(botToken, 10), update);
    if (unknown) recado.unknown(unknown);
    if (!inbound) return;
    const { tap, address } = inbound;
    const accepted = await accept(recado, inbound);
    if (accepted) void showTyping(accepted, address);
    if (!tap) return;
    // The button spins until this is answered.
    void bestEffort((api, signal) => api.answerCallbackQuery(tap.id, {}, signal));
    if (decisionIn(tap.data) && tap.from.id === address.chat)
      void bestEffort((api, signal) =>
        api.editMessageReplyMarkup(address.chat, tap.message.message_id, {}, signal),
      );
  }

  const telegram = defineChannel<ChatAddress, Outgoing>({
    title: 'Telegram',
    download: (id, context) => downloadFile(settings, call, id, context),
    // Each picture of an album is a message.
    senderRates: { perMinute: 120, perHour: 600 },

    buttons: true,
    render,
    send: (message, { to, signal }) => send(call, to, message, signal),
    sendFile: (file, { to, signal }) => sendFile(upload, to, file, signal),
    addressOf: (id) => ({ chat: Number(id) }),
    limits: () => ({ perSecond: 30 }),

    async check(signal) {
      const { url } = await call(signal, (api, signal) => api.getWebhookInfo(signal));
      if (Boolean(url) === Boolean(webhookSecret)) return;
      throw new ChannelError(
        'invalid-request',
        url
          ? 'The bot has a webhook, so it cannot poll. Set webhookSecret, or call deleteWebhook.'
          : 'The bot has no webhook. Call setWebhook, or unset webhookSecret to poll.',
      );
    },
  });

  if (webhookSecret)
    telegram.receive = async (request, recado) => {
      if (!isSame(requireHeader(request, SECRET_HEADER), webhookSecret))
        throw new ChannelError('unauthorized', `${SECRET_HEADER} is not the webhookSecret in the config.`);
      await store(recado, parseBody(await readRequest(request)));
    };
  else {
    const poll = poller(settings);
    telegram.poll = (recado, signal) => poll((update) => store(recado, update), signal);
  }
  return telegram;
}

async function downloadFile(
  { botToken, apiUrl }: Access,
  call: Call,
  id: string,
  { maxBytes, signal, fetchFile }: DownloadContext,
): Promise<Download> {
  const file = await call(signal, (api, signal) => api.getFile(id, signal)).catch((error: unknown) => {
    if (!(error instanceof Refused && /\bfile/.test(error.message))) throw error;
    throw /too big/.test(error.message) ? tooLarge() : missing();
  });
  if (!file.file_path) throw missing();
  if ((file.file_size ?? 0) > maxBytes) throw tooLarge();
  const files = new URL(`${apiUrl}/file/bot${botToken}/`).href;
  return fetchFile(files + file.file_path, { origins: ({ href }) => href.startsWith(files) });
}
