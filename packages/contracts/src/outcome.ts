import { z } from 'zod';
import { Attachment } from './files.ts';
import { Count, Id, Version } from './ids.ts';

/** Tokens, as the providers counted them. Thinking is output. */
export const Usage = z.object({
  inputTokens: Count,
  outputTokens: Count,
  cachedTokens: Count.optional().describe("The input tokens that came from the provider's cache, if any did"),
  cost: z.number().optional().describe("By the app's prices, if every model that was asked has one"),
});
export type Usage = z.infer<typeof Usage>;

/** Returns undefined if no model reported its usage. */
export function sumOf(usages: (Usage | undefined)[]): Usage | undefined {
  const known = usages.filter((usage) => usage !== undefined);
  if (known.length === 0) return undefined;
  const total = (kind: keyof Usage): number => known.reduce((sum, usage) => sum + (usage[kind] ?? 0), 0);
  const tokens = usageOf(total('inputTokens'), total('outputTokens'), total('cachedTokens'));
  return known.every(({ cost }) => cost !== undefined)
    ? { ...tokens, cost: roundedCost(total('cost')) }
    : tokens;
}

/** Drops what floating-point sums add, as in 0.30000000000000004. */
export const roundedCost = (cost: number): number => Number(cost.toPrecision(12));

export const usageOf = (inputTokens = 0, outputTokens = 0, cachedTokens = 0): Usage => ({
  inputTokens,
  outputTokens,
  ...(cachedTokens > 0 && { cachedTokens }),
});

export const Choices = z.array(z.object({ id: Id, label: z.string().min(1).max(1_000) })).max(100);
export type Choices = z.infer<typeof Choices>;

export const Awaited = z.object({ kind: z.enum(['approval', 'callback']), id: z.string() });
export type Awaited = z.infer<typeof Awaited>;

export const Feedback = z.object({
  score: z.literal([1, -1], 'must be 1 or -1'),
  comment: z.string().max(10_000).optional(),
});
export type Feedback = z.infer<typeof Feedback>;

/** How a message ended. It is recorded once and never changes. */
export const Outcome = z.object({
  status: z.enum(['answered', 'handed_off', 'cancelled', 'failed', 'merged']),
  reply: z
    .object({ text: z.string(), choices: Choices.optional(), attachments: z.array(Attachment).optional() })
    .optional(),
  mergedInto: z.string().optional().describe('The id of the message that has the reply'),
  waitingFor: z
    .array(Awaited)
    .optional()
    .describe('What the turn left waiting. Each ends as a message of its id'),
  error: z.object({ code: z.string() }).optional().describe('Why the reply is the fallback reply'),
  handoffReason: z.string().optional().describe('What the model wrote for the human who takes over'),
  usage: Usage.optional().describe('Summed over every model call of the turn'),
  appVersion: Version.optional().describe(
    'The version that the turn ran on, if the app is made from a template',
  ),
});
export type Outcome = z.infer<typeof Outcome>;
