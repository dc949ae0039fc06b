// What a webhook of Chatwoot's says about a conversation, and whether it brings a customer's message.
import { textOf, type Unnumbered } from '@recado/contracts';
import { z } from 'zod';
import { lines, mention, toParts, type Written } from '../message.ts';
import { parse } from '../verify.ts';
import type { StatusUpdate } from './state.ts';

const Words = z.string().nullish().catch(undefined);

const Account = z.object({ id: z.int() }).nullish();

/** Releases from mid-2026 on name a conversation's owner, which can be a bot. */
const Assignment = z.object({
  assignee: z.object({ id: z.int() }).nullish().catch(undefined),
  assignee_type: z.string().nullish().catch(undefined),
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
  updated_at: z.number().nullish().catch(undefined),
  meta: Assignment.extend({ sender: z.object({ id: z.int(), name: Words, phone_number: Words }) }),
});

const Attributes = z.record(z.string(), z.unknown()).catch({});

const Degrees = z.number().nullish().catch(undefined);

const Attachment = z.object({
  file_type: z.string().nullish(),
  data_url: Words,
  content_type: Words,
  /** A place's name, or a contact's number. */
  fallback_title: Words,
  coordinates_lat: Degrees,
  coordinates_long: Degrees,
  transcribed_text: Words,
});

const Message = z.object({
  id: z.int(),
  content: z.string().nullish(),
  message_type: z.string(),
  private: z.boolean().nullish(),
  sender: z.object({ type: z.string().nullish(), name: Words, phone_number: Words }).nullish(),
  attachments: z.array(Attachment).nullish(),
  content_attributes: Attributes,
  additional_attributes: Attributes,
  conversation: Conversation,
});
type Message = z.infer<typeof Message>;

const CHANGES_OF_STATUS = /^conversation_(?:opened|resolved|status_changed|updated)$/;

export type Said = Unnumbered<'message' | 'reply'>;

interface Inbound {
  conversation: z.infer<typeof Conversation>;
  update: StatusUpdate;
  /** The customer's or a person's message, as it is logged during a hand-off. */
  said?: Said;
  /** The customer's message, as the agent gets it to answer. */
  written?: Written;
}

export function parseInbound(
  { accountId, botId }: { accountId: number; botId?: number },
  payload: unknown,
): Inbound | undefined {
  const { event, account } = parse(z.object({ event: z.string(), account: Account }), payload);
  // A bot can serve several accounts, whose conversations have the same numbers.
  if (account && account.id !== accountId) return undefined;
  const message = event === 'message_created' ? parse(Message, payload) : undefined;
  if (!message && !CHANGES_OF_STATUS.test(event)) return undefined;

  const conversation = message?.conversation ?? parse(Conversation, payload);
  const said = message && saidIn(message);
  const update = {
    status: effectiveStatus(conversation, botId),
    at: conversation.updated_at ? conversation.updated_at * 1000 : Date.now(),
    customerMessage: said?.kind === 'message' ? message?.id : undefined,
    personAnswered: message && isFromPerson(message),
  };
  return {
    conversation,
    update,
    said,
    written: said?.kind === 'message' ? message && writtenIn(message) : undefined,
  };
}

function saidIn(message: Message): Said | undefined {
  const [messageId, parts] = [String(message.id), toParts(writtenIn(message))];
  if (parts.length === 0) return undefined;
  if (isFromCustomer(message)) return { kind: 'message', messageId, parts };
  const author = message.sender?.name ?? undefined;
  return isFromPerson(message) ? { kind: 'reply', messageId, text: textOf(parts, '\n'), author } : undefined;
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

function writtenIn({
  id,
  content,
  attachments,
  content_attributes: marks,
  sender,
  conversation,
}: Message): Written {
  const subject = Words.parse(Attributes.parse(marks.email).subject);
  const readable = attachments?.flatMap((attachment) => wordsIn(attachment) ?? []) ?? [];
  const files = attachments?.filter((attachment) => !wordsIn(attachment)) ?? [];
  const text = lines(subject && `[Subject: ${subject}]`, ...readable, content);
  const contact = conversation.meta.sender;
  return {
    id: String(id),
    text,
    attachments: files.map(({ file_type: kind, data_url: source, content_type: mimeType }) => ({
      kind,
      source,
      mimeType,
    })),
    contact: { name: contact.name ?? sender?.name, phone: contact.phone_number ?? sender?.phone_number },
  };
}

function wordsIn(attachment: z.infer<typeof Attachment>): string | undefined {
  const { file_type: kind, fallback_title: title, coordinates_lat: lat, coordinates_long: long } = attachment;
  if (attachment.transcribed_text) return `[A voice message: ${attachment.transcribed_text}]`;
  const details = [title, lat || long ? `latitude ${lat}, longitude ${long}` : undefined].filter(Boolean);
  if (details.length === 0) return undefined;
  return mention(kind === 'location' || kind === 'contact' ? `A ${kind}` : 'An attachment', ...details);
}
