import { z } from 'zod';
import { Count } from './ids.ts';

/** Tokens, as the providers counted them. Thinking is output. */
export const Usage = z.object({
  inputTokens: Count,
  outputTokens: Count,
  cachedTokens: Count.optional().describe("The input tokens that came from the provider's cache, if any did"),
});
export type Usage = z.infer<typeof Usage>;

/** Nothing, if no model reported any. */
export function sumOf(usages: (Usage | undefined)[]): Usage | undefined {
  const known = usages.filter((usage) => usage !== undefined);
  if (known.length === 0) return undefined;
  const total = (kind: keyof Usage): number => known.reduce((sum, usage) => sum + (usage[kind] ?? 0), 0);
  return usageOf(total('inputTokens'), total('outputTokens'), total('cachedTokens'));
}

export const usageOf = (inputTokens = 0, outputTokens = 0, cachedTokens = 0): Usage => ({
  inputTokens,
  outputTokens,
  ...(cachedTokens > 0 && { cachedTokens }),
});

/** How a message ended. It is recorded once and never changes. */
export const Outcome = z.object({
  status: z.enum(['answered', 'handed_off', 'cancelled', 'failed']),
  reply: z.object({ text: z.string() }).optional(),
  error: z.object({ code: z.string() }).optional().describe('Why the reply is the fallback reply'),
  handoffReason: z.string().optional().describe('What the model wrote for the human who takes over'),
  usage: Usage.optional().describe('Summed over every model call of the turn'),
});
export type Outcome = z.infer<typeof Outcome>;
