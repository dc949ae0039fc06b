// What is sent to a channel, and what becomes of it.
import { z } from 'zod';
import { Count, Id } from './ids.ts';

const LOST = ['failed', 'expired', 'suppressed'] as const;

export const Delivery = z.object({
  status: z.enum(['pending', 'sent', 'delivered', 'read', ...LOST]),
  detail: z.string().optional().describe('Why it waits, or why it did not reach the user'),
});
export type Delivery = z.infer<typeof Delivery>;

export const isLost = ({ status }: Delivery): boolean => LOST.some((lost) => lost === status);

/** Tells the agent that words of its log did not reach the user, or that they did after all. `words` is their start. */
export const DeliveryNews = z.object({
  status: Delivery.shape.status,
  isPartial: z.boolean(),
  words: z.string(),
});
export type DeliveryNews = z.infer<typeof DeliveryNews>;

export const Template = z.object({ name: Id, language: Id });
export type Template = z.infer<typeof Template>;

/** Marks a reply as business-initiated: a trigger's or an outreach's. Such words can expire, be withdrawn or be unwanted. */
export const Initiated = z.object({
  /** The id of the message that it began as. One that is retried, or kept for a hand-back, has a new id. */
  firstId: Id,
  expiresAt: Count,
  /** Set if it was known from the start that nothing may be sent. */
  withheld: Delivery.optional(),
  /** Set on an outreach: the key of its recipient, and what goes to a channel that has templates. */
  recipient: z.string().optional(),
  template: Template.extend({ params: z.array(z.string()) }).optional(),
});
export type Initiated = z.infer<typeof Initiated>;

export const OutreachProgress = z.object({
  id: z.string(),
  channel: z.string(),
  at: z.string().describe('ISO 8601'),
  expiresAt: z.string().describe('ISO 8601'),
  stopped: z.boolean(),
  waitsFor: z.string().optional().describe('Why the pending ones are not being sent now'),
  total: Count,
  pending: Count,
  sent: Count.describe('Includes what was then delivered or read'),
  delivered: Count.describe('Includes what was then read'),
  read: Count,
  failed: Count,
  suppressed: Count,
  expired: Count,
  replied: Count,
});
export type OutreachProgress = z.infer<typeof OutreachProgress>;

export const OutreachRecipient = Delivery.extend({
  place: Count.describe('Its place in the list of recipients, from 1'),
  to: z.string().optional().describe('As it was given. Absent once the user is erased'),
  replied: z.boolean(),
});
export type OutreachRecipient = z.infer<typeof OutreachRecipient>;
