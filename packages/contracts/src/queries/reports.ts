import { z } from 'zod';
import { Count, Id } from '../ids.ts';
import { PURPOSES } from '../measurements.ts';

const Durations = z.object({ count: Count, p50Ms: Count.optional(), p95Ms: Count.optional() });

export const ModelFigures = z.object({
  calls: Count,
  inputTokens: Count,
  outputTokens: Count,
  cachedTokens: Count,
  cost: z.number().describe("In the currency of the app's prices"),
  unpricedCalls: Count.describe('Calls that `cost` leaves out'),
});
export type ModelFigures = z.infer<typeof ModelFigures>;

export const Figures = ModelFigures.omit({ calls: true }).extend({
  conversations: Count.describe("Each runs from a user's message until its session finishes"),
  ended: Count.describe('The conversations that have ended'),
  resolved: Count.describe('The conversations that ended with no person and no failure'),
  messages: Count.describe("Users' messages. A retry is not one"),
  handoffs: Count,
  failed: Count.describe('Turns that ended with an error. A retry is not one'),
  firstReply: Durations.describe("From a user's message to the agent's first words"),
  handoffWait: Durations.describe("From a hand-off to a person's first reply, where there was one"),
  failures: z.record(z.string(), Count).describe('By error code'),
  tools: z.record(z.string(), z.object({ calls: Count, errors: Count, averageMs: Count })),
  approvals: z.record(z.enum(['requested', 'approved', 'refused', 'expired']), Count),
  deliveries: z
    .record(z.enum(['sent', 'delivered', 'read', 'failed', 'expired', 'suppressed']), Count)
    .describe('`sent` includes what was then delivered or read, and `delivered` what was then read'),
  feedback: z.object({ up: Count, down: Count }),
  models: z.record(z.string(), ModelFigures),
  purposes: z.partialRecord(z.enum(PURPOSES), ModelFigures),
});
export type Figures = z.infer<typeof Figures>;

export const Report = Figures.extend({
  from: z.string(),
  to: z.string(),
  timeZone: z.string(),
  wholeSince: z.string().optional().describe('Figures from before this time may be too low'),
  budget: z
    .object({ monthly: z.number(), month: z.string(), spent: z.number() })
    .optional()
    .describe('Of the present month, whatever the period'),
  days: z.array(Figures.extend({ date: z.string() })),
  channels: z.record(z.string(), Figures),
  versions: z.record(z.string(), Figures),
});
export type Report = z.infer<typeof Report>;

const DayOrTime = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 })],
  'must be a day or an ISO time with its offset, as in 2030-05-01 or 2030-05-01T09:00:00Z. In a URL, write "+" as %2B',
);

export const ReportFilter = z.object({
  from: DayOrTime.optional().describe(
    "A day in the app's time zone, or a time. Default: 29 days before `to`",
  ),
  to: DayOrTime.optional().describe('A day, which is included, or a time, which is not. Default: today'),
  channel: Id.optional(),
  version: z.coerce.number().int().positive().optional(),
});
export type ReportFilter = z.infer<typeof ReportFilter>;

export const REPORT_QUERIES = {
  'report.read': { to: 'reports', ask: ReportFilter.extend({ app: Id }), answer: Report },
  /** What an app's model calls have cost in a month of its time zone, such as `2030-05`. */
  'spending.read': { to: 'reports', ask: z.object({ app: Id, month: z.string() }), answer: z.number() },
} as const;
