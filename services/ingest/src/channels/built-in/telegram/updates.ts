// Which of Telegram's updates are for the app, and whose session each belongs to.
import type { Button, IncomingMessage, Person as Writer } from '@recado/sdk';
import { z } from 'zod';
import { decisionIn } from '../../text/buttons.ts';
import {
  asText,
  type Content,
  forwarded,
  inReplyTo,
  isEmpty,
  present,
  quotedFiles,
  unknownKind,
} from '../../text/message.ts';
import { Flag, optional, type Parsed, Text } from '../fields.ts';
import { Body, fullName, Name, readBody } from './content.ts';

export const UPDATE_KINDS = ['message', 'edited_message', 'callback_query'] as const;

const MAX_DATA_BYTES = 64;

/** The fields of service messages, such as that someone joined. They need no answer. */
const NOTICE =
  /^(?:pinned_message|(?:new|left|delete)_chat_\w+|\w+_created|migrate_\w+|\w*forum_topic_\w+|(?:video|community)_chat_\w+|chat_owner_\w+|\w+_changed|(?:checklist_tasks|poll_option)_\w+|write_access_allowed|connected_website|proximity_alert_triggered|boost_added|chat_background_set|giveaway_completed)$/;
/** The fields that say who sent a message, where and how. Any other names its kind. */
const ENVELOPE =
  /^(?:message_id|message_thread_id|from|date|edit_date|chat|via_bot|quote|external_reply|(?:is|has|sender|reply|forward|author)_\w+|\w+_id|\w*entities|link_preview_options)$/;

const Person = Name.extend({ id: z.int(), is_bot: Flag });
const Titled = optional(z.object({ id: z.int(), title: Text }));

const InChat = z.object({
  chat: z.object({ id: z.int(), type: z.string() }),
  message_thread_id: optional(z.int()),
  is_topic_message: Flag,
});

const Message = z.looseObject({
  ...InChat.shape,
  ...Body.shape,
  message_id: optional(z.int()),
  from: Person,
  /** An anonymous admin writes as the group, and a channel's owner may write as the channel. `from` is then a placeholder. */
  sender_chat: Titled,
  author_signature: Text,
  media_group_id: Text,
  forward_origin: optional(
    z.object({ sender_user: optional(Name), sender_user_name: Text, sender_chat: Titled, chat: Titled }),
  ),
  quote: optional(z.object({ text: z.string() })),
  reply_to_message: optional(
    Body.extend({ from: optional(Person), forum_topic_created: optional(z.object({})) }),
  ),
  /** A reply to a message of another chat. */
  external_reply: optional(Body),
});
type Message = z.infer<typeof Message>;

const Keyboard = z.object({
  inline_keyboard: z.array(z.array(z.object({ text: z.string(), callback_data: Text }))),
});

const Tap = z.object({
  id: z.string(),
  from: Person,
  data: z.string(),
  message: InChat.extend({ message_id: z.int(), reply_markup: Keyboard.optional() }),
});
type Tap = z.infer<typeof Tap>;

const Update = z.object({
  update_id: z.int(),
  message: Message.optional(),
  edited_message: Message.optional(),
  callback_query: Tap.optional(),
});

export type ChatAddress = { chat: number; topic?: number };

export interface Inbound extends IncomingMessage<ChatAddress> {
  text: string;
  address: ChatAddress;
  /** False for a message in a group that is no reply to the bot: it counts only if it names the bot. */
  addressed: boolean;
  tap?: Tap;
}

export function parseInbound(botId: number, payload: unknown): Parsed<Inbound> {
  const update = Update.safeParse(payload).data;
  const message = update?.message ?? update?.edited_message;
  const tap = update?.callback_query;
  const inChat = message ?? tap?.message;
  const from = message?.from ?? tap?.from;
  if (!update || !inChat || !from) return { unknown: kindOf(payload, /^update_id$/) };
  if (from.is_bot && !message?.sender_chat) return {};

  const { content, unknown } = message ? readMessage(message) : { content: { text: tappedLabel(tap) } };
  if (!content) return {};

  const isPrivate = inChat.chat.type === 'private';
  const address: ChatAddress = {
    chat: inChat.chat.id,
    topic: inChat.is_topic_message ? inChat.message_thread_id : undefined,
  };
  const inbound: Inbound = {
    from: (isPrivate ? contactOf : memberOf)(from, message),
    group: isPrivate ? undefined : String(address.chat),
    chat: [address.chat, address.topic].filter(Boolean).join(':'),
    address,
    id: String(update.update_id),
    ...content,
    addressed: isPrivate || !message || repliedTo(message)?.from?.id === botId,
    originalId: message && `message ${message.message_id}`,
    edit: update.edited_message && { countsAlone: !isPrivate },
    album: message?.media_group_id
      ? { id: message.media_group_id, place: message.message_id ?? 0, isAddressed: false }
      : undefined,
    tap,
    button: tap?.data,
  };
  return { inbound, unknown };
}

const kindOf = (payload: unknown, others: RegExp): string =>
  Object.entries(payload ?? {})
    .flatMap(([name, value]) => (value === undefined || others.test(name) ? [] : name))
    .join() || 'empty';

function contactOf(from: z.infer<typeof Person>, message?: Message): Writer {
  const card = message?.contact;
  return {
    id: String(from.id),
    name: fullName(from),
    phone: card?.user_id === from.id ? card.phone_number.replace(/^\+?/, '+') : undefined,
  };
}

function memberOf(from: z.infer<typeof Person>, message?: Message): Writer {
  const chat = message?.sender_chat;
  return chat
    ? { id: String(chat.id), name: present(chat.title, message.author_signature).join(', ') || 'an admin' }
    : { id: String(from.id), name: fullName(from) };
}

/** In a topic, every message is a reply to the topic's creation. */
const repliedTo = ({ reply_to_message: to }: Message): Message['reply_to_message'] =>
  to?.forum_topic_created ? undefined : to;

/** A notice has no content. */
function readMessage(message: Message): { content?: Content; unknown?: string } {
  const body = readBody(message);
  if (isEmpty(body) && Object.keys(message).some((name) => NOTICE.test(name))) return {};
  const unknown = isEmpty(body) ? kindOf(message, ENVELOPE) : undefined;
  const sent = unknown ? { text: '', descriptions: [unknownKind(unknown)] } : body;

  const { forward_origin: origin, quote } = message;
  const author = origin?.sender_user
    ? fullName(origin.sender_user)
    : (origin?.sender_user_name ?? (origin?.sender_chat ?? origin?.chat)?.title);
  const { text, descriptions = [], attachments = [] }: Content = origin ? forwarded(sent, author) : sent;
  const target = repliedTo(message) ?? message.external_reply;
  const quoted = target && readBody(target);
  return {
    unknown,
    content: {
      text,
      descriptions: present(
        (quoted || quote) && inReplyTo(quote?.text ?? (quoted && asText(quoted))),
        ...descriptions,
      ),
      attachments: [...(quoted ? quotedFiles(quoted) : []), ...attachments],
    },
  };
}

/** As much of the label as fits follows the id, since a tap on an old message comes without its keyboard. */
export function callbackData({ id, label }: Button): string {
  if (decisionIn(id)) return id;
  const bytes = new Uint8Array(MAX_DATA_BYTES);
  const data = `${id} ${label}`;
  return data.slice(0, new TextEncoder().encodeInto(data, bytes).read);
}

function tappedLabel(tap?: Tap): string {
  if (!tap || decisionIn(tap.data)) return '';
  const { data, message } = tap;
  const button = message.reply_markup?.inline_keyboard
    .flat()
    .find(({ callback_data }) => callback_data === data);
  return button?.text ?? /^choice:\d+ (.*)/s.exec(data)?.[1] ?? '';
}
