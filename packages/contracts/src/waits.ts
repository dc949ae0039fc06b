// A wait is a row in ingest. A decision, a callback or a deadline ends it, once, and that becomes an input.
import { z } from 'zod';
import { AnyObject } from './adk.ts';
import { Count, Id, Version } from './ids.ts';
import type { AuditAction } from './staff.ts';

export const MAX_WAIT_DAYS = 5 * 366;
export const MAX_APPROVALS_LISTED = 1_000;
export const MAX_TRIGGER_CHARS = 100_000;

const isoTime = (precision?: number): z.ZodISODateTime => z.iso.datetime({ offset: true, precision });

/** When a trigger is due, as milliseconds. */
export const Moment = z
  .union([isoTime(), isoTime(-1)], 'must be an ISO time with its offset, as in 2030-05-01T09:30:00-03:00')
  .transform((at) => Math.max(0, Date.parse(at)))
  .refine((at) => at <= Date.now() + MAX_WAIT_DAYS * 86_400_000, `must be within ${MAX_WAIT_DAYS} days`);

/** The name of the call by which ADK asks for an approval, and of the response that gives one. */
export const CONFIRMATION = 'adk_request_confirmation';

/** A call whose real result comes in a later turn. `agent` is set if a sub-agent made it. */
export const WaitingCall = z.object({
  id: z.string(),
  name: z.string(),
  args: z.unknown().optional(),
  agent: z.string().optional(),
});
export type WaitingCall = z.infer<typeof WaitingCall>;

const Approver = z.enum(['operator', 'user']);

const OfCall = z.object({ call: WaitingCall, claims: AnyObject.optional(), appVersion: Version.optional() });

/** What a turn may wait for. `shown` is the call's arguments as its tool would get them. */
export const CallWait = z.discriminatedUnion('kind', [
  OfCall.extend({
    kind: z.literal('approval'),
    shown: AnyObject,
    text: z.string().optional(),
    approver: Approver,
    /** The number of the last input that the model had read when it asked. */
    afterSeq: Count.optional(),
  }),
  OfCall.extend({ kind: z.literal('callback') }),
]);
export type CallWait = z.infer<typeof CallWait>;

export const Trigger = z.object({
  text: z.string(),
  expiresAt: Count.optional(),
  /** The channel that its words are for, if that is not its session's. */
  channel: Id.optional(),
  /** Set if it was put back to wait for the budget: the id that it had first. */
  firstId: Id.optional(),
});
export type Trigger = z.infer<typeof Trigger>;

export type Wait = CallWait | ({ kind: 'trigger' } & Trigger);

/** Sets, moves or withdraws one wait of a session. Of two changes to one wait, the later `changedAt` stands. */
export const WaitChange = z.object({
  kind: z.enum(['approval', 'callback', 'trigger']),
  name: Id,
  changedAt: Count,
  trigger: Trigger.extend({ dueAt: Count }).optional(),
  /** The id of the message in whose turn a tool made the change. */
  madeIn: Id.optional(),
});
export type WaitChange = z.infer<typeof WaitChange>;

export const Approval = z.object({
  id: z.string(),
  userId: z.string(),
  sessionId: z.string(),
  tool: z.string(),
  args: AnyObject,
  text: z.string().optional().describe("What the tool's `approvalText` asks"),
  approver: Approver,
  expiresAt: z.string(),
  overtaken: z
    .literal(true)
    .optional()
    .describe('The user has written since, and may have changed the request'),
});
export type Approval = z.infer<typeof Approval>;

export const Decision = z.object({
  approved: z.boolean(),
  note: z.string().max(10_000).optional().describe('For the model, which may pass it on'),
  by: Id.optional().describe('Who decided'),
});
export type Decision = z.infer<typeof Decision>;

/** What the audit trail calls a decision. */
export const decisionAction = ({ approved }: Pick<Decision, 'approved'>): AuditAction =>
  approved ? 'approval.approved' : 'approval.refused';
