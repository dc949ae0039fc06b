// What a webhook of Chatwoot's says about a conversation, and whether it brings a customer's message.
import { randomUUID } from 'node:crypto';
import { textOf } from '@recado/contracts';
import type { ConversationUpdate, IncomingMessage } from '@recado/sdk';
import { z } from 'zod';
import { parse } from '../../http/verify.ts';
import { isEmpty, lines, mention, present, toParts, unknownKind, type Written } from '../../text/message.ts';
import { optional, type Parsed, Text } from '../fields.ts';

const Account = z.object({ id: z.int() }).nullish();

/** Releases from mid-2026 on name a conversation's owner, which can be a bot. */
const Assignment = z.object({
  assignee: optional(z.object({ id: z.int() })),
  assignee_type: Text,
});

export const ConversationStatus = z.object({ status: z.string().max(64), meta: Assignment.optional() });

/** An inbox's bot is also sent the conversations that were assigned to another, and they too are `pending`. */
export function effectiveStatus(
  { status, meta }: z.infer<typeof ConversationStatus>,
  botId: number | undefined,
): string {
  const owner = meta?.assignee_type === 'AgentBot' ? meta.assignee?.id : undefined;
  return status === 'pending' && botId && owner && owner !== botId ? 'with another bot' : status;
}

const Conversation = ConversationStatus.extend({
  id: z.int(),
  channel: z.string().nullish(),
  /** In seconds. Older releases do not send it. */
  updated_at: optional(z.number()),
  meta: Assignment.extend({ sender: z.object({ id: z.int(), name: Text, phone_number: Text }) }),
});

const Attributes = z.record(z.string(), z.unknown()).catch({});

const Attachment = z.object({
  file_type: z.string().nullish(),
  data_url: Text,
  content_type: Text,
  /** A place's name, or a contact's number. */
  fallback_title: Text,
  coordinates_lat: optional(z.number()),
  coordinates_long: optional(z.number()),
  transcribed_text: Text,
});

const Message = z.object({
  id: z.int(),
  content: z.string().nullish(),
  content_type: Text,
  message_type: z.string(),
  private: z.boolean().nullish(),
  sender: z.object({ type: z.string().nullish(), name: Text, phone_number: Text }).nullish(),
  attachments: z.array(Attachment).nullish(),
  content_attributes: Attributes,
  additional_attributes: Attributes,
  conversation: Conversation,
});
type Message = z.infer<typeof Message>;

const CHANGES_OF_STATUS = /^conversation_(?:opened|resolved|status_changed|updated)$/;

/** What needs no answer. */
const OTHER_EVENTS =
  /^(?:conversation_(?:created|typing_on|typing_off)|(?:contact|inbox)_(?:created|updated)|webwidget_triggered)$/;
const MESSAGE_TYPES = /^(?:incoming|outgoing|activity|template)$/;

const MessageId = optional(z.coerce.number().int().positive());

export type ChatAddress = { account: number; id: number; inbox?: string | null };

type Inbound = { address: ChatAddress } & (IncomingMessage<ChatAddress> | ConversationUpdate<ChatAddress>);

export function parseInbound(
  { accountId, botId }: { accountId: number; botId?: number },
  payload: unknown,
): Parsed<Inbound> {
  const { event, account } = parse(z.object({ event: z.string(), account: Account }), payload);
  // A bot can serve several accounts, whose conversations have the same numbers.
  if (account && account.id !== accountId) return {};
  const isUpdate = event === 'message_updated';
  const message = isUpdate || event === 'message_created' ? parse(Message, payload) : undefined;
  if (!message && !CHANGES_OF_STATUS.test(event))
    return OTHER_EVENTS.test(event) ? {} : { unknown: event || 'empty' };
  // A deletion replaces the message's words with a notice.
  if (message?.content_attributes.deleted) return {};

  const conversation = message?.conversation ?? parse(Conversation, payload);
  const { id, channel: inbox, updated_at: updatedAt } = conversation;
  const contact = conversation.meta.sender;
  const about = {
    from: {
      id: `${accountId}:${contact.id}`,
      name: contact.name ?? message?.sender?.name,
      phone: contact.phone_number ?? message?.sender?.phone_number,
    },
    chat: `${accountId}:${id}`,
    address: { account: accountId, id, inbox },
    conversation: {
      status: effectiveStatus(conversation, botId),
      at: updatedAt ? updatedAt * 1000 : Date.now(),
    },
  };
  if (!message) return { inbound: about };
  if (!MESSAGE_TYPES.test(message.message_type)) return { unknown: message.message_type || 'empty' };
  if (!isFromCustomer(message))
    return isUpdate ? {} : { inbound: { ...about, answer: personsAnswer(message) } };

  const content = writtenIn(message);
  // A transcript that Chatwoot adds later is no edit.
  if (isUpdate && message.attachments?.some(({ transcribed_text }) => transcribed_text)) return {};
  // Chatwoot does not say what has changed, and gives the change no id.
  if (isUpdate)
    return {
      inbound: { ...content, ...about, id: `edit-${randomUUID()}`, originalId: content.id, edit: {} },
    };
  const unknown = isEmpty(content) ? message.content_type || 'empty' : undefined;
  const written = unknown
    ? { ...content, descriptions: [unknownKind(unknown === 'text' ? undefined : unknown)] }
    : content;
  const quotes = MessageId.parse(message.content_attributes.in_reply_to)?.toString();
  return { inbound: { ...written, ...about, quotes }, unknown };
}

function personsAnswer(message: Message): ConversationUpdate<ChatAddress>['answer'] {
  if (!isFromPerson(message)) return undefined;
  const text = textOf(toParts(writtenIn(message)), '\n');
  return { id: String(message.id), text, author: message.sender?.name };
}

const isFromCustomer = ({ content_attributes: marks, ...message }: Message): boolean =>
  message.message_type === 'incoming' && !message.private && !Attributes.parse(marks.email).auto_reply;

/** An echo is a reply typed in the network's own app. Campaigns and rules send in a person's name, but are no person. */
const isFromPerson = ({ content_attributes: marks, ...message }: Message): boolean =>
  message.message_type === 'outgoing' &&
  !message.private &&
  (message.sender?.type === 'user' || Boolean(marks.external_echo)) &&
  !marks.automation_rule_id &&
  !message.additional_attributes.campaign_id;

function writtenIn({ id, content, attachments, content_attributes: marks }: Message): Written {
  const subject = Text.parse(Attributes.parse(marks.email).subject);
  const transcripts = present(...(attachments ?? []).map(({ transcribed_text }) => transcribed_text));
  const files =
    attachments?.filter((attachment) => !attachment.transcribed_text && !described(attachment)) ?? [];
  return {
    id: String(id),
    text: lines(...transcripts, content),
    descriptions: present(
      subject && `[Subject: ${subject}]`,
      ...(attachments ?? []).map(described),
      transcripts.length > 0 && '[A voice message, written down by a machine]',
    ),
    attachments: files.map(({ file_type: kind, data_url: source, content_type: mimeType }) => ({
      kind,
      source,
      mimeType,
    })),
  };
}

function described(attachment: z.infer<typeof Attachment>): string | undefined {
  const { file_type: kind, fallback_title: title, coordinates_lat: lat, coordinates_long: long } = attachment;
  const details = present(title, Boolean(lat || long) && `latitude ${lat}, longitude ${long}`);
  if (details.length === 0) return undefined;
  return mention(kind === 'location' || kind === 'contact' ? `A ${kind}` : 'An attachment', ...details);
}
