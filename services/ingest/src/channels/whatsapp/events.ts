// Parses a WhatsApp webhook: messages from any number of users, and the statuses of messages that we sent.
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { decisionIn, type TappedDecision } from '../buttons.ts';
import { type Contact, lines, location, mention, type Written } from '../message.ts';
import { parse } from '../verify.ts';
import { Fault } from './graph.ts';

/** A malformed value is skipped, since refusing it would make WhatsApp redeliver the whole batch for a week. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.optional().catch(undefined);

const Words = optional(z.string());
const UserId = optional(z.string().regex(/^[\w.]{1,200}$/));
const Phone = optional(
  z
    .string()
    .regex(/^\+?\d{1,20}$/)
    .transform((phone) => phone.replace('+', '')),
);

const Media = optional(z.object({ id: z.string(), mime_type: Words, caption: Words, filename: Words }));
const Tapped = optional(z.object({ id: z.string(), title: z.string(), description: Words }));

const Message = z.object({
  id: z.string().regex(/^[!-~]{3,255}$/),
  timestamp: z.coerce.number().int().catch(0),
  from: Phone,
  from_user_id: UserId,
  type: z.string().max(64),
  context: optional(z.object({ id: Words, forwarded: optional(z.boolean()) })),
  text: optional(z.object({ body: z.string() })),
  audio: Media,
  image: Media,
  video: Media,
  document: Media,
  location: optional(
    z.object({ latitude: z.coerce.number(), longitude: z.coerce.number(), name: Words, address: Words }),
  ),
  contacts: optional(
    z.array(
      z.object({
        name: optional(z.object({ formatted_name: Words })),
        phones: optional(z.array(z.object({ phone: Words }))),
      }),
    ),
  ),
  interactive: optional(z.object({ button_reply: Tapped, list_reply: Tapped })),
  button: optional(z.object({ text: z.string() })),
  system: optional(z.object({ user_id: UserId, previous_user_id: UserId, wa_id: Phone })),
});
type Message = z.infer<typeof Message>;

const Status = z.object({
  id: z.string(),
  status: z.string(),
  biz_opaque_callback_data: Words,
  errors: optional(z.array(Fault)),
});

const Value = z.object({
  metadata: z.object({ phone_number_id: z.string() }),
  contacts: optional(
    z.array(z.object({ wa_id: Phone, user_id: UserId, profile: optional(z.object({ name: Words })) })),
  ),
  messages: z.array(optional(Message)).default([]),
  statuses: z.array(optional(Status)).default([]),
});

const Batch = z.object({
  entry: z.array(
    z.object({ changes: z.array(z.object({ field: z.string(), value: optional(Value) })).default([]) }),
  ),
});

/** How WhatsApp knows a user. Those with a username may show no phone number. */
export type Who = { userId?: string; phone?: string };

export const whatsAppId = ({ userId, phone }: Who): string => userId ?? phone ?? '';

export type Inbound = { who: Who; id: string; writtenAt: number } & (
  | { is: 'message'; written: Written; quotes?: string }
  | { is: 'decision'; decision: TappedDecision }
  | { is: 'new id'; now: Who }
);

export interface Failed {
  id: string;
  tag?: string;
  fault: Fault;
}

export interface WebhookBatch {
  /** Oldest first. */
  inbound: Inbound[];
  failed: Failed[];
  /** How many messages and changes were for another number, or could not be read. */
  skipped: number;
}

export function parseBatch(phoneNumberId: string, payload: unknown): WebhookBatch {
  const changes = parse(Batch, payload)
    .entry.flatMap(({ changes }) => changes)
    .filter(({ field }) => field === 'messages');
  const values = changes.flatMap(({ value }) =>
    value?.metadata.phone_number_id === phoneNumberId ? value : [],
  );
  const inbound = values.flatMap(({ messages, contacts }) =>
    messages
      .filter((message) => message?.type !== 'reaction')
      .map((message) => message && parseInbound(message, contacts)),
  );
  return {
    inbound: inbound.filter((one) => one !== undefined).sort((a, b) => a.writtenAt - b.writtenAt),
    failed: values
      .flatMap(({ statuses }) => statuses)
      .flatMap((status) =>
        status?.status === 'failed'
          ? {
              id: status.id,
              tag: status.biz_opaque_callback_data,
              fault: status.errors?.[0] ?? UNEXPLAINED,
            }
          : [],
      ),
    skipped: changes.length - values.length + inbound.filter((one) => !one).length,
  };
}

const UNEXPLAINED: Fault = { code: 0, message: 'no reason was given' };

function parseInbound(message: Message, contacts: z.infer<typeof Value>['contacts']): Inbound | undefined {
  const { id, from, from_user_id: fromId, system, interactive, context } = message;
  const sender = contacts?.find(
    ({ user_id, wa_id }) => (fromId && user_id === fromId) || (from && wa_id === from),
  );
  const who = { userId: fromId ?? sender?.user_id, phone: from ?? sender?.wa_id };
  const head = { who, id, writtenAt: message.timestamp };
  if (system) {
    const [was, now] = [
      { ...who, userId: system.previous_user_id ?? who.userId },
      { userId: system.user_id, phone: system.wa_id },
    ];
    return whatsAppId(was) && whatsAppId(now) ? { ...head, is: 'new id', who: was, now } : undefined;
  }
  if (!whatsAppId(who)) return undefined;
  const decision = decisionIn(interactive?.button_reply?.id ?? '');
  if (decision) return { ...head, is: 'decision', decision };

  const contact: Contact = { name: sender?.profile?.name, phone: who.phone && `+${who.phone}` };
  const { text, attachments } = readContent(message);
  if (isBlank(text) && !attachments) return undefined;
  const written = { id, contact, attachments, text: lines(context?.forwarded && '[Forwarded]', text) };
  // A tap's `context` is the message that had the button, and is not a quotation.
  return { ...head, is: 'message', written, quotes: interactive || message.button ? undefined : context?.id };
}

function readContent(message: Message): Pick<Written, 'text' | 'attachments'> {
  const { type, text, location: place, contacts, interactive, button } = message;
  const media = message.audio ?? message.image ?? message.video ?? message.document;
  if (media) {
    const attachment = { kind: type, name: media.filename, mimeType: media.mime_type, source: media.id };
    return { text: media.caption ?? '', attachments: [attachment] };
  }
  const tapped = interactive?.button_reply ?? interactive?.list_reply;
  const cards = contacts?.map(({ name, phones = [] }) =>
    mention('A contact', name?.formatted_name, ...phones.map(({ phone }) => phone)),
  );
  return {
    text:
      text?.body ??
      tapped?.description ??
      tapped?.title ??
      button?.text ??
      (place && location(place, place.name, place.address)) ??
      cards?.join('\n') ??
      mention('A message of a kind that you cannot read', type),
  };
}
