import { z } from 'zod';

/** Something that is wrong now. It never holds a user's text. */
export const Problem = z.object({
  kind: z.enum(['model', 'embedder', 'channel', 'server', 'queue', 'chore', 'handoff', 'app']),
  detail: z.string(),
  since: z.string().describe('ISO 8601'),
});
export type Problem = z.infer<typeof Problem>;

export const problem = (kind: Problem['kind'], detail: string, since: number): Problem => ({
  kind,
  detail,
  since: new Date(since).toISOString(),
});

/** A problem in a service's history. Those of one `cause` are the same thing, seen again or by another copy. */
export const PastProblem = Problem.extend({
  cause: z.string(),
  since: z.number(),
  /** When it ended, or else when it was last seen. */
  until: z.number(),
  isOver: z.boolean(),
});
export type PastProblem = z.infer<typeof PastProblem>;
