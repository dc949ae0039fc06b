import { z } from 'zod';
import { Count } from './ids.ts';

/** Tokens, as the providers counted them. Thinking is output. */
export const Usage = z.object({ inputTokens: Count, outputTokens: Count });
export type Usage = z.infer<typeof Usage>;

/** How a message ended. It is recorded once and never changes. */
export const Outcome = z.object({
  status: z.enum(['answered', 'handed_off', 'cancelled', 'failed']),
  reply: z.object({ text: z.string() }).optional(),
  error: z.object({ code: z.string() }).optional().describe('Why the reply is the fallback reply'),
  handoffReason: z.string().optional().describe('What the model wrote for the human who takes over'),
  usage: Usage.optional().describe('Summed over every model call of the turn'),
});
export type Outcome = z.infer<typeof Outcome>;
