// Parses a WhatsApp webhook: messages from any number of users, their preferences, and the statuses of messages that we sent.
import { keyOf } from '@recado/contracts';
import type { ChannelContext, DeliveryReport, IncomingMessage, Person } from '@recado/sdk';
import { z } from 'zod';
import { parse } from '../../http/verify.ts';
import { forwarded, isEmpty, unknownKind, withDescriptions } from '../../text/message.ts';
import { Flag, optional, type Parsed, Text } from '../fields.ts';
import { aboutAdvertisement, aboutProduct, Body, Product, Referral, readBody } from './content.ts';
import { codeOf, explained, Fault } from './graph.ts';

/** The code of a message whose content WhatsApp does not have yet. */
const UNAVAILABLE = 131060;

const UserId = optional(z.string().regex(/^[\w.]{1,200}$/));
const Phone = optional(
  z
    .string()
    .regex(/^\+?\d{1,20}$/)
    .transform((phone) => phone.replace('+', '')),
);

const Message = Body.extend({
  id: z.string().regex(/^[!-~]{3,255}$/),
  timestamp: z.coerce.number().int().catch(0),
  from: Phone,
  from_user_id: UserId,
  /** A malformed one must fail the message. If it counted as absent, a group's words would join a private session. */
  group_id: z
    .string()
    .regex(/^[!-~]{1,200}$/)
    .nullish(),
  context: optional(
    z.object({ id: Text, forwarded: Flag, frequently_forwarded: Flag, referred_product: Product }),
  ),
  referral: Referral,
  edit: optional(z.object({ original_message_id: z.string(), message: Body })),
  unsupported: optional(z.object({ type: Text })),
  errors: optional(z.array(Fault)),
  system: optional(z.object({ user_id: UserId, previous_user_id: UserId, wa_id: Phone })),
});
type Message = z.infer<typeof Message>;

const Status = z.object({
  id: z.string(),
  status: z.string(),
  biz_opaque_callback_data: Text,
  errors: optional(z.array(Fault)),
});

const Preference = z.object({
  wa_id: Phone,
  user_id: UserId,
  category: z.literal('marketing_messages'),
  value: z.enum(['stop', 'resume']),
  timestamp: z.coerce.number().int().catch(0),
});

const FIELDS = ['messages', 'user_preferences'];

/** What is malformed is skipped, since refusing it would make WhatsApp redeliver the whole batch for a week. */
const Value = z.object({
  metadata: z.object({ phone_number_id: z.string() }),
  contacts: optional(
    z.array(z.object({ wa_id: Phone, user_id: UserId, profile: optional(z.object({ name: Text })) })),
  ),
  messages: z.array(optional(Message)).default([]),
  statuses: z.array(optional(Status)).default([]),
  user_preferences: z.array(optional(Preference)).default([]),
});

const Batch = z.object({
  entry: z.array(
    z.object({ changes: z.array(z.object({ field: z.string(), value: optional(Value) })).default([]) }),
  ),
});

export type ChatAddress = { to?: string; recipient?: string; recipient_type?: 'group' };

/** A user id goes in `recipient`. In `to`, WhatsApp would take it for a phone number, and lose the message. */
export const addressOf = (id: string): ChatAddress =>
  /^\d+$/.test(id) ? { to: `+${id}` } : { recipient: id };

/** Those with a username may show no phone number. */
function personOf(userId: string | undefined, phone: string | undefined): Person | undefined {
  const id = userId ?? phone;
  return id ? { id, phoneId: phone, phone: phone && `+${phone}` } : undefined;
}

const replyTo = ({ id, phoneId }: Person): ChatAddress => (phoneId ? addressOf(phoneId) : { recipient: id });

type Recado = ChannelContext<ChatAddress>;
type IdChange = Parameters<Recado['changeId']>[0];
type Consent = Parameters<Recado['consent']>[0];
type Inbound = { writtenAt: number } & (IncomingMessage<ChatAddress> | IdChange);

export interface WebhookBatch {
  /** Oldest first. */
  messages: IncomingMessage<ChatAddress>[];
  idChanges: IdChange[];
  reports: DeliveryReport[];
  consents: Consent[];
  /** The kinds of what could not be read. */
  unknown: string[];
}

/** Reads only the part that is for this number. */
export function parseBatch(phoneNumberId: string, payload: unknown): WebhookBatch {
  const changes = parse(Batch, payload).entry.flatMap(({ changes }) => changes);
  const readable = changes.flatMap(({ field, value }) => (FIELDS.includes(field) && value) || []);
  const values = readable.filter(({ metadata }) => metadata.phone_number_id === phoneNumberId);
  const parsed = values.flatMap(({ messages, contacts }) =>
    messages.map(
      (message): Parsed<Inbound> => (message ? parseInbound(message, contacts) : { unknown: 'malformed' }),
    ),
  );
  const inbound = parsed.flatMap(({ inbound }) => inbound ?? []).sort((a, b) => a.writtenAt - b.writtenAt);
  return {
    messages: inbound.flatMap((one) => ('to' in one ? [] : one)),
    idChanges: inbound.flatMap((one) => ('to' in one ? one : [])),
    reports: values
      .flatMap(({ statuses }) => statuses)
      .flatMap((status) => (status && toReport(status)) ?? []),
    consents: values
      .flatMap(({ user_preferences }) => user_preferences)
      .flatMap((preference) => (preference && toConsent(preference)) ?? []),
    unknown: [
      ...changes.flatMap(({ field, value }) => (FIELDS.includes(field) && value ? [] : field)),
      ...parsed.flatMap(({ unknown }) => unknown ?? []),
    ],
  };
}

/** WhatsApp counts in seconds. Of two changes within the same second, the one made in WhatsApp stands. */
function toConsent({ user_id, wa_id, value, timestamp }: z.infer<typeof Preference>): Consent | undefined {
  const from = personOf(user_id, wa_id);
  return from && { from, isOut: value === 'stop', at: timestamp > 0 ? timestamp * 1000 + 999 : undefined };
}

const UNEXPLAINED: Fault = { code: 0, message: 'no reason was given' };

/** `sent` says no more than the answer to the request did. A report with no tag is about another program's message, so it gets an empty one and is not waited for. */
function toReport({
  id,
  status,
  biz_opaque_callback_data: tag = '',
  errors,
}: z.infer<typeof Status>): DeliveryReport | undefined {
  if (status === 'failed') {
    const fault = errors?.[0] ?? UNEXPLAINED;
    const detail = `WhatsApp took the message, and then failed with ${explained(fault)}`;
    return { id, tag, status, detail, code: codeOf(fault) };
  }
  if (status === 'delivered') return { id, tag, status };
  return status === 'read' || status === 'played' ? { id, tag, status: 'read' } : undefined;
}

function parseInbound(message: Message, contacts: z.infer<typeof Value>['contacts']): Parsed<Inbound> {
  const { id, from, from_user_id: fromId, group_id: group, system, interactive, context, edit } = message;
  const kind = message.unsupported?.type || message.type || 'empty';
  if (kind === 'reaction' || kind === 'revoke') return {};
  const sender = contacts?.find(
    ({ user_id, wa_id }) => (fromId && user_id === fromId) || (from && wa_id === from),
  );
  const userId = fromId ?? sender?.user_id;
  const phone = from ?? sender?.wa_id;
  const head = { id, writtenAt: Math.max(0, message.timestamp * 1000) };
  if (system) {
    const was = personOf(system.previous_user_id ?? userId, phone);
    const now = personOf(system.user_id, system.wa_id);
    return was && now
      ? { inbound: { ...head, from: was, to: now, address: replyTo(now) } }
      : { unknown: kind };
  }
  const person = personOf(userId, phone);
  if (!person) return { unknown: kind };

  const body = readBody(edit?.message ?? message);
  const unknown = isEmpty(body) ? kind : undefined;
  const content = unknown ? { text: '', descriptions: [unknownKind(unknown)] } : body;
  const isPlaceholder = unknown && message.errors?.some(({ code }) => code === UNAVAILABLE);
  const inbound: Inbound = {
    ...head,
    from: { ...person, name: sender?.profile?.name },
    ...(group ? { group, address: { to: group, recipient_type: 'group' } } : { address: replyTo(person) }),
    button: interactive?.button_reply?.id,
    // The `context` of a tap or of a question about a product is the message that offered it, and is not a quotation.
    quotes: interactive || message.button || context?.referred_product ? undefined : context?.id || undefined,
    ...withDescriptions(
      context?.forwarded || context?.frequently_forwarded ? forwarded(content) : content,
      message.referral && aboutAdvertisement(message.referral),
      context?.referred_product && aboutProduct(context.referred_product),
    ),
    ...(message.button && { answersTemplate: true }),
    ...(edit && { originalId: edit.original_message_id, edit: { countsAlone: true } }),
    // The content may follow under the same id, and must not be taken for a repeat.
    ...(isPlaceholder && { id: `unavailable-${keyOf(id)}`, placeholderFor: id }),
  };
  return { inbound, unknown };
}
