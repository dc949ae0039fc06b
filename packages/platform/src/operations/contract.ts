// What an operator can ask of any service. The platform both asks and answers, so no service sees these.
import { Count, Id, SERVICES } from '@recado/contracts';
import { z } from 'zod';
import { Copy } from './roster.ts';

const Service = z.enum(SERVICES);

export const Pressure = z.object({
  /** Open facts in the inbox. */
  queued: Count,
  /** Lanes that a worker could take now, and lanes that one has. Each needs one slot. */
  runnable: Count,
  active: Count,
  /** How long the longest-waiting runnable lane has waited. */
  oldestWaitMs: Count,
  deadLetters: Count,
  /** By receiver: what this service has told and that one has not yet received. */
  unreceived: z.array(z.object({ receiver: Service, count: Count, oldestMs: Count })),
});
export type Pressure = z.infer<typeof Pressure>;

export const Activity = Pressure.extend({
  copies: z.array(Copy),
  doneInLastMinute: Count,
  /** Facts that were closed in the last hour after a failed attempt, or are failing now. */
  failuresInLastHour: Count,
});
export type Activity = z.infer<typeof Activity>;

export const DeadLetter = z.object({
  id: z.string(),
  service: Service,
  type: z.string(),
  session: z.string().nullable(),
  error: z.string(),
  diedAt: z.string().describe('ISO 8601'),
});
export type DeadLetter = z.infer<typeof DeadLetter>;

export const ReplayFilter = z.object({ receiver: Service, since: Count.optional(), session: Id.optional() });
export type ReplayFilter = z.infer<typeof ReplayFilter>;

export const OPERATIONS = {
  activity: { ask: z.object({}), answer: Activity },
  listDeadLetters: { ask: z.object({ limit: z.int().positive() }), answer: z.array(DeadLetter) },
  /** Without ids, all of them. Answers with the ids that it found. */
  retryDeadLetters: { ask: z.object({ ids: z.array(z.string()).optional() }), answer: z.array(z.string()) },
  countReplay: { ask: ReplayFilter, answer: Count },
  /** Sends one page, of the facts after the id `after`. `last` is missing when there were none. */
  replay: {
    ask: ReplayFilter.extend({ after: z.string() }),
    answer: z.object({ count: Count, last: z.string().optional() }),
  },
};

export type OperationName = keyof typeof OPERATIONS;
export type OperationAsk<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]['ask']>;
export type OperationAnswer<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]['answer']>;
