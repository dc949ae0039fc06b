import { z } from 'zod';
import { Count } from './ids.ts';

/** A session that is with a person. Times are in milliseconds. */
export const Handoff = z.object({
  since: Count,
  /** The number of the input that began it, which a rebuilt agent gives it again. One from release 0.2.0 has none. */
  firstSeq: Count.optional(),
  reason: z.string().optional(),
  /** Since when the user has waited for a person's reply. Absent while it is the user's turn to write. */
  waitingSince: Count.optional(),
  /** When a person last took the session or wrote in it, or else `since`. */
  quietSince: Count,
  /** The name of the person who has it. */
  assignee: z.string().optional(),
});
export type Handoff = z.infer<typeof Handoff>;

/** What happens in a hand-off. `requested` asks for any person, and `taken` is the act of one. */
export const HandoffAct = z.enum(['requested', 'taken', 'user_wrote', 'person_wrote']);
export type HandoffAct = z.infer<typeof HandoffAct>;

/** Why a hand-off ended: a person handed the session back or closed the case, or none wrote in time. */
export const HandoffEnd = z.enum(['handed_back', 'closed', 'timed_out']);
export type HandoffEnd = z.infer<typeof HandoffEnd>;
