import { Awaited, Choices, Count, type Event, Usage, WaitingCall } from '@recado/contracts';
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
    retryOf: z.string(),
    delayReply: z.string(),
    summaryBefore: z.string(),
    briefing: z
      .object({
        profile: z.array(z.string()),
        recalled: z.array(z.object({ text: z.string(), author: z.string(), date: z.string() })),
        why: z.array(z.object({ sessionId: z.string(), score: z.number(), words: z.array(z.string()) })),
        dropped: z.boolean(),
      })
      .partial(),
    preamble: z.object({ model: z.string() }),
    writer: z.enum(['business', 'person']),
    by: z.string(),
    resumes: z.object({
      call: WaitingCall,
      how: z.enum(['approved', 'refused', 'expired', 'answered']),
      by: z.string().optional(),
      note: z.string().optional(),
    }),
    voiceNotes: z.array(z.object({ part: Count, hasWords: z.boolean(), error: z.string().optional() })),
    mergedInto: z.string(),
    redraft: z.boolean(),
    awaits: Awaited,
    choices: Choices,
    handoffReason: z.string(),
    hookError: z.string(),
    failedCalls: z.array(
      z.object({
        model: z.string(),
        httpStatus: Count.optional(),
        error: z.string(),
        startedAt: z.number(),
        durationMs: z.number(),
      }),
    ),
  })
  .partial()
  .catch({});

export type Marks = z.infer<typeof Marks>;

export const marksOf = (event: Event): Marks => Marks.parse(event.customMetadata?.recado);
