// What the services count about their own work. A measurement has no text and names no user, so no erasure or retention
// touches it, and it can be replayed after its user is gone.
import { z } from 'zod';
import { Count, Id } from './ids.ts';
import type { Usage } from './outcome.ts';

export const PURPOSES = ['turn', 'summary', 'profile', 'transcription', 'embedding', 'evaluation'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** The channel of what came by the HTTP API, and that of what a release up to 0.2.0 accepted. */
export const API_CHANNEL = 'api';
export const UNKNOWN_CHANNEL = 'unknown';

/** The version of a measurement that names none. An app of the config has no other. */
export const FIRST_VERSION = 1;

const numbers = <Name extends string>(...names: Name[]): z.ZodType<Partial<Record<Name, number>>> =>
  z.partialRecord(z.enum(names), z.number());
const byName = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> =>
  z.record(z.string(), value);

const ModelCounts = numbers('calls', 'inputTokens', 'outputTokens', 'cachedTokens', 'cost', 'unpricedCalls');
export type ModelCounts = z.infer<typeof ModelCounts>;

/** A tree of numbers. Two are added leaf by leaf, and a negative number takes back an earlier one. */
export const Counts = z
  .object({
    conversations: z.number(),
    ended: z.number(),
    resolved: z.number(),
    messages: z.number(),
    handoffs: z.number(),
    /** Histograms, as `duration` makes them. */
    firstReply: byName(z.number()),
    handoffWait: byName(z.number()),
    /** By the outcome's error code. */
    failures: byName(z.number()),
    tools: byName(numbers('calls', 'errors', 'totalMs')),
    approvals: numbers('requested', 'approved', 'refused', 'expired'),
    /** How many messages have each status now. */
    deliveries: numbers('sent', 'delivered', 'read', 'failed', 'expired', 'suppressed'),
    feedback: numbers('up', 'down'),
    /** By purpose, and then by model. */
    models: z.partialRecord(z.enum(PURPOSES), byName(ModelCounts)),
  })
  .partial();
export type Counts = z.infer<typeof Counts>;

export const Measurement = z.object({
  /** Measurements of one id count once. It is a hash, or else random. */
  id: z.string(),
  app: Id,
  version: Count.optional(),
  /** Absent for work that belongs to no channel, such as a summary. */
  channel: z.string().optional(),
  at: Count,
  counts: Counts,
});
export type Measurement = z.infer<typeof Measurement>;

type Tree = { [name: string]: number | Tree | undefined };

/** Changes `total`, and returns it. It then shares no object with `more`. */
export function addCounts<Sum extends object>(total: Sum, more: Sum): Sum {
  const into = total as Tree;
  const from = more as Tree;
  // With `for...in`, V8 can keep deoptimising this function, which triples the time of a report.
  for (const name of Object.keys(from)) {
    // A tool may be called `constructor`.
    const known = Object.hasOwn(into, name) ? into[name] : undefined;
    const value = from[name];
    if (typeof value === 'number') into[name] = ((known as number) ?? 0) + value;
    else if (value) into[name] = addCounts((known as Tree) ?? {}, value);
  }
  return total;
}

/** Each bucket of a histogram is this many times as wide as the one before, so a percentile is within 5%. */
const GROWTH = 1.1;

/** A histogram of one duration. */
export const duration = (ms: number): Record<string, number> => ({
  [Math.round(Math.log(Math.max(1, ms)) / Math.log(GROWTH))]: 1,
});

/** The duration that this share of a histogram does not exceed, in milliseconds. */
export function percentile(histogram: Record<string, number>, share: number): number | undefined {
  const buckets = Object.entries(histogram).sort(([a], [b]) => Number(a) - Number(b));
  let left = share * buckets.reduce((sum, [, count]) => sum + count, 0);
  for (const [bucket, count] of buckets) {
    left -= count;
    if (left <= 0) return Math.round(GROWTH ** Number(bucket));
  }
  return undefined;
}

/** One call that was answered. It is unpriced if its model has no price, or its provider did not say what it used. */
export const callCounts = ({ cost, ...tokens }: Partial<Usage> = {}): ModelCounts => ({
  calls: 1,
  ...tokens,
  ...(cost === undefined ? { unpricedCalls: 1 } : { cost }),
});
