// Parses a WhatsApp webhook: messages from any number of users, their preferences, and the statuses of messages that we sent.
import { keyOf } from '@recado/contracts';
import { z } from 'zod';
import type { Incoming } from '../accept.ts';
import { decisionIn, type TappedDecision } from '../buttons.ts';
import { optional, Words } from '../fields.ts';
import { type Contact, forwarded, isEmpty, unknownKind, type Written, withDescriptions } from '../message.ts';
import type { Parsed } from '../unknown.ts';
import { parse } from '../verify.ts';
import { aboutAdvertisement, aboutProduct, Body, Product, Referral, readBody } from './content.ts';
import { Fault } from './graph.ts';

/** The code of a message whose content WhatsApp does not have yet. */
const UNAVAILABLE = 131060;

const UserId = optional(z.string().regex(/^[\w.]{1,200}$/));
const Phone = optional(
  z
    .string()
    .regex(/^\+?\d{1,20}$/)
    .transform((phone) => phone.replace('+', '')),
);

const Flag = optional(z.boolean());

const Message = Body.extend({
  id: z.string().regex(/^[!-~]{3,255}$/),
  timestamp: z.coerce.number().int().catch(0),
  from: Phone,
  from_user_id: UserId,
  /** Never passed over when it is malformed, or what was said in a group would join a private session. */
  group_id: z
    .string()
    .regex(/^[!-~]{1,200}$/)
    .nullish(),
  context: optional(
    z.object({ id: Words, forwarded: Flag, frequently_forwarded: Flag, referred_product: Product }),
  ),
  referral: Referral,
  edit: optional(z.object({ original_message_id: z.string(), message: Body })),
  unsupported: optional(z.object({ type: Words })),
  errors: optional(z.array(Fault)),
  system: optional(z.object({ user_id: UserId, previous_user_id: UserId, wa_id: Phone })),
});
type Message = z.infer<typeof Message>;

const Status = z.object({
  id: z.string(),
  status: z.string(),
  biz_opaque_callback_data: Words,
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
    z.array(z.object({ wa_id: Phone, user_id: UserId, profile: optional(z.object({ name: Words })) })),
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

/** How WhatsApp knows a user. Those with a username may show no phone number. In a group, the group is the user. */
export type Who = { userId?: string; phone?: string; group?: string };

export const whatsAppId = ({ group, userId, phone }: Who): string => group ?? userId ?? phone ?? '';

export type Inbound = { who: Who; id: string; writtenAt: number } & (
  | {
      is: 'message';
      written: Written &
        Pick<Incoming, 'member' | 'originalId' | 'edit' | 'placeholderFor' | 'answersTemplate'>;
      quotes?: string;
    }
  | { is: 'decision'; decision: TappedDecision }
  | { is: 'new id'; now: Who }
);

export type Report = { id: string; tag?: string } & (
  | { status: 'delivered' | 'read' }
  | { status: 'failed'; fault: Fault }
);

/** The user has stopped or resumed the business's marketing messages, in WhatsApp itself. `at` is in seconds. */
export interface Consent {
  who: Who;
  isOut: boolean;
  at: number;
}

export interface WebhookBatch {
  /** Oldest first. */
  inbound: Inbound[];
  reports: Report[];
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
  return {
    inbound: parsed.flatMap(({ inbound }) => inbound ?? []).sort((a, b) => a.writtenAt - b.writtenAt),
    reports: values
      .flatMap(({ statuses }) => statuses)
      .flatMap((status) => (status && toReport(status)) ?? []),
    consents: values
      .flatMap(({ user_preferences }) => user_preferences)
      .flatMap((one) =>
        one?.user_id || one?.wa_id
          ? { who: { userId: one.user_id, phone: one.wa_id }, isOut: one.value === 'stop', at: one.timestamp }
          : [],
      ),
    unknown: [
      ...changes.flatMap(({ field, value }) => (FIELDS.includes(field) && value ? [] : field)),
      ...parsed.flatMap(({ unknown }) => unknown ?? []),
    ],
  };
}

const UNEXPLAINED: Fault = { code: 0, message: 'no reason was given' };

/** `sent` says no more than the answer to the request did. */
function toReport({
  id,
  status,
  biz_opaque_callback_data: tag,
  errors,
}: z.infer<typeof Status>): Report | undefined {
  if (status === 'failed') return { id, tag, status, fault: errors?.[0] ?? UNEXPLAINED };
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
  const person = { userId: fromId ?? sender?.user_id, phone: from ?? sender?.wa_id };
  const head = { who: group ? { group } : person, id, writtenAt: message.timestamp };
  if (system) {
    const [was, now] = [
      { ...person, userId: system.previous_user_id ?? person.userId },
      { userId: system.user_id, phone: system.wa_id },
    ];
    return whatsAppId(was) && whatsAppId(now)
      ? { inbound: { ...head, is: 'new id', who: was, now } }
      : { unknown: kind };
  }
  if (!whatsAppId(person)) return { unknown: kind };
  const decision = !group && decisionIn(interactive?.button_reply?.id ?? '');
  if (decision) return { inbound: { ...head, is: 'decision', decision } };

  const body = readBody(edit?.message ?? message);
  const unknown = isEmpty(body) ? kind : undefined;
  const content = unknown ? { text: '', descriptions: [unknownKind(unknown)] } : body;
  const contact: Contact = { name: sender?.profile?.name, phone: person.phone && `+${person.phone}` };
  const isPlaceholder = unknown && message.errors?.some(({ code }) => code === UNAVAILABLE);
  const written = {
    id,
    ...withDescriptions(
      context?.forwarded || context?.frequently_forwarded ? forwarded(content) : content,
      message.referral && aboutAdvertisement(message.referral),
      context?.referred_product && aboutProduct(context.referred_product),
    ),
    ...(group ? { from: contact.name ?? whatsAppId(person), member: whatsAppId(person) } : { contact }),
    ...(message.button && { answersTemplate: true }),
    ...(edit && { originalId: edit.original_message_id, edit: { countsAlone: true } }),
    // The content may follow under the same id, and must not be taken for a repeat.
    ...(isPlaceholder && { id: `unavailable-${keyOf(id)}`, placeholderFor: id }),
  };
  // The `context` of a tap or of a question about a product is the message that offered it, and is not a quotation.
  const quotes = interactive || message.button || context?.referred_product ? undefined : context?.id;
  return { inbound: { ...head, is: 'message', written, quotes }, unknown };
}
