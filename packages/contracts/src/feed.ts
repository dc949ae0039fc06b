// The event feed: what an app's other systems are told. The entries of a session's log are in `adk.ts`.
import { z } from 'zod';
import { Delivery } from './deliveries.ts';
import { HandoffEnd } from './handoffs.ts';
import { Outcome } from './outcome.ts';
import { Approval } from './waits.ts';

const OfApp = z.object({ app: z.string() });
const OfUser = OfApp.extend({ userId: z.string() });
const OfSession = OfUser.extend({ sessionId: z.string() });
const OfMessage = OfSession.extend({ messageId: z.string() });

const OfHandoff = OfSession.extend({
  since: z.string().describe('When it was handed off'),
  reason: z.string().optional(),
  assignee: z.string().optional().describe('The name of the person who has it'),
});

/** The `data` of each type of event. */
export const FEED_DATA = {
  'message.ended': OfMessage.extend(Outcome.shape),
  'approval.requested': OfMessage.extend(Approval.omit({ overtaken: true }).shape),
  'handoff.started': OfHandoff,
  'handoff.ended': OfHandoff.extend({ why: HandoffEnd }),
  'delivery.changed': OfMessage.extend({ channel: z.string(), ...Delivery.shape }),
  'session.finished': OfSession,
  'user.opted_out': OfUser.extend({ via: z.enum(['api', 'keyword', 'channel']) }),
  'user.erased': OfUser,
  'budget.reached': OfApp.extend({ month: z.string(), spent: z.number(), monthly: z.number() }),
};

export type FeedEventType = keyof typeof FEED_DATA;
export const FeedEventType = z.enum(Object.keys(FEED_DATA) as FeedEventType[]);

export type FeedData<Type extends FeedEventType> = z.infer<(typeof FEED_DATA)[Type]>;

/** As it is read from the feed, and as it is posted. */
export interface FeedEvent {
  id: string;
  type: FeedEventType;
  /** ISO 8601. */
  timestamp: string;
  data: object;
}
