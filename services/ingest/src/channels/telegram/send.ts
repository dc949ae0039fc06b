import type { OwnWords } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { isBlank } from '@recado/text';
import { InputFile } from 'grammy';
import { type ChannelRequest, isPlain, type LoadedFile, type Reply } from '../../replies/sender.ts';
import { type Button, choiceButtons, POINTER, requestsWithApprovals } from '../buttons.ts';
import { type Call, Refused } from './client.ts';
import { plainMessages, telegramMessages, withoutTags } from './html.ts';
import { ChatAddress, callbackData } from './updates.ts';

interface Outgoing {
  html: string;
  buttons: Button[];
}

/** A larger image is sent as a document. */
const MAX_PHOTO_BYTES = 10_000_000;

export function requestsFor(
  { call, upload }: { call: Call; upload: Call },
  own: OwnWords,
  { db }: ServiceContext,
  reply: Reply,
): ChannelRequest[] {
  const address = ChatAddress.parse(reply.address);
  const choices = choiceButtons(reply).filter(({ label }) => !isBlank(label));
  return requestsWithApprovals(db, own, reply, {
    words: withButtons((isPlain(reply) ? plainMessages : telegramMessages)(reply.text ?? ''), choices),
    // A group's id is negative.
    ask: address.chat > 0 ? ({ text, buttons }) => withButtons(plainMessages(text), buttons) : undefined,
    send: (message, signal) => send(call, address, message, signal).then(() => undefined),
    sendFile: (file, signal) => sendFile(upload, address, file, signal).then(() => undefined),
  });
}

function sendFile(
  upload: Call,
  { chat, topic }: ChatAddress,
  { mimeType, name, bytes }: LoadedFile,
  signal: AbortSignal,
): Promise<unknown> {
  // grammY writes the name into a header as it is.
  const [file, options] = [new InputFile(bytes, name.replace(/[";\\]/g, '_')), { message_thread_id: topic }];
  return upload<unknown>(signal, (api, signal) => {
    if (/^image\/(?:jpeg|png)$/.test(mimeType) && bytes.length <= MAX_PHOTO_BYTES)
      return api.sendPhoto(chat, file, options, signal);
    if (mimeType === 'audio/ogg') return api.sendVoice(chat, file, options, signal);
    if (/^audio\/(?:mpeg|mp4)$/.test(mimeType)) return api.sendAudio(chat, file, options, signal);
    return api.sendDocument(chat, file, options, signal);
  });
}

/** The buttons go under the last message. */
function withButtons(texts: string[], buttons: Button[]): Outgoing[] {
  const all = texts.length === 0 && buttons.length > 0 ? [POINTER] : texts;
  return all.map((html, at) => ({ html, buttons: at === all.length - 1 ? buttons : [] }));
}

async function send(
  call: Call,
  address: ChatAddress,
  message: Outgoing,
  signal: AbortSignal,
): Promise<unknown> {
  const { html, buttons } = message;
  const keyboard = buttons.map((button) => [{ text: button.label, callback_data: callbackData(button) }]);
  const options = {
    parse_mode: 'HTML',
    message_thread_id: address.topic,
    // A preview would make Telegram fetch whatever address the model was talked into writing.
    link_preview_options: { is_disabled: true },
    reply_markup: buttons.length > 0 ? { inline_keyboard: keyboard } : undefined,
  } as const;
  try {
    return await call(signal, (api, signal) => api.sendMessage(address.chat, html, options, signal));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const { newChatId: chat } = error;
    if (chat && chat !== address.chat) return send(call, { ...address, chat }, message, signal);
    if (!/entit/i.test(error.message) || withoutTags(html) === html) throw error;
    return send(call, address, { html: withoutTags(html), buttons }, signal);
  }
}
