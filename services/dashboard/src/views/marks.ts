import { Count, type Event, Usage } from '@recado/contracts';
import { z } from 'zod';

/** Those of the agent's notes on an event that a timeline shows. Any client may append events, so they are parsed. */
const Marks = z
  .object({
    messageId: z.string(),
    status: z.string(),
    error: z.string(),
    model: z.string(),
    usage: Usage,
    spent: Usage,
    durationMs: z.number(),
    attempt: Count,
    parentCall: z.string(),
  })
  .partial()
  .catch({});

export const marksOf = (event: Event): z.infer<typeof Marks> => Marks.parse(event.customMetadata?.recado);
