import { z } from 'zod';

/** How a message ended. It is recorded once and never changes. */
export const Outcome = z.object({
  status: z.enum(['answered', 'handed_off', 'cancelled', 'failed']),
  reply: z.object({ text: z.string() }).optional(),
  error: z.object({ code: z.string() }).optional().describe('Why the reply is the fallback reply'),
});
export type Outcome = z.infer<typeof Outcome>;
