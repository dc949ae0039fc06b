import type { ServiceContext } from '@recado/platform';
import { isBlank } from '@recado/text';
import type { ChannelRequest, Reply } from '../../replies/deliver.ts';
import { type Button, choiceButtons, POINTER, requestsWithApprovals } from '../buttons.ts';
import { type Call, Refused } from './client.ts';
import { plainMessages, telegramMessages, withoutTags } from './html.ts';
import { ChatAddress, callbackData } from './updates.ts';

interface Outgoing {
  html: string;
  buttons: Button[];
}

export function requestsFor(call: Call, { db }: ServiceContext, reply: Reply): ChannelRequest[] {
  const address = ChatAddress.parse(reply.address);
  const choices = choiceButtons(reply).filter(({ label }) => !isBlank(label));
  return requestsWithApprovals(db, reply, {
    words: withButtons(telegramMessages(reply.text ?? ''), choices),
    // A group's id is negative.
    ask: address.chat > 0 ? ({ text, buttons }) => withButtons(plainMessages(text), buttons) : undefined,
    send: (message, signal) => send(call, address, message, signal),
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
