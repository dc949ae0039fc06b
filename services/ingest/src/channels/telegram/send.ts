import type { ServiceContext } from '@recado/platform';
import { isBlank } from '@recado/text';
import type { Reply, Step } from '../../replies/deliver.ts';
import { type Button, choicesOf, POINTER, stepsWithApprovals } from '../buttons.ts';
import { type Call, Refused } from './client.ts';
import { plainMessages, telegramMessages, withoutTags } from './html.ts';
import { dataOf, Place } from './updates.ts';

interface Outgoing {
  html: string;
  buttons: Button[];
}

export function stepsFor(call: Call, { db }: ServiceContext, reply: Reply): Step[] {
  const place = Place.parse(reply.address);
  const choices = choicesOf(reply).filter(({ label }) => !isBlank(label));
  return stepsWithApprovals(db, reply, {
    words: messagesOf(telegramMessages(reply.text ?? ''), choices),
    // A group's id is negative.
    ask: place.chat > 0 ? ({ text, buttons }) => messagesOf(plainMessages(text), buttons) : undefined,
    send: (message, signal) => send(call, place, message, signal),
  });
}

/** The buttons go under the last. */
function messagesOf(texts: string[], buttons: Button[]): Outgoing[] {
  const all = texts.length === 0 && buttons.length > 0 ? [POINTER] : texts;
  return all.map((html, at) => ({ html, buttons: at === all.length - 1 ? buttons : [] }));
}

async function send(call: Call, place: Place, message: Outgoing, signal: AbortSignal): Promise<unknown> {
  const { html, buttons } = message;
  const keyboard = buttons.map((button) => [{ text: button.label, callback_data: dataOf(button) }]);
  const options = {
    parse_mode: 'HTML',
    message_thread_id: place.topic,
    // A preview would make Telegram fetch whatever address the model was talked into writing.
    link_preview_options: { is_disabled: true },
    reply_markup: buttons.length > 0 ? { inline_keyboard: keyboard } : undefined,
  } as const;
  try {
    return await call(signal, (api, signal) => api.sendMessage(place.chat, html, options, signal));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const { newChatId: chat } = error;
    if (chat && chat !== place.chat) return send(call, { ...place, chat }, message, signal);
    if (!/entit/i.test(error.message) || withoutTags(html) === html) throw error;
    return send(call, place, { html: withoutTags(html), buttons }, signal);
  }
}
