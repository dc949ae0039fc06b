// What the dashboard asks, for an operator who sees across apps and users.
import { z } from 'zod';
import { textOf } from '../adk.ts';
import { Delivery } from '../deliveries.ts';
import { NewFile, NewFiles } from '../files.ts';
import { Count, Id, SessionIds, SessionRef, UserIds, UserRef } from '../ids.ts';
import type { TurnInput } from '../inputs.ts';
import { Marks } from '../marks.ts';
import { Feedback, Outcome, Usage } from '../outcome.ts';
import { type AuditAction, OfApps } from '../staff.ts';
import { Approval, Decision } from '../waits.ts';
import { Nothing } from './nothing.ts';

/** A session's status in the agent. */
export const SessionStatus = SessionRef.extend({
  lastSeq: Count,
  archivedSeq: Count,
  inTurn: z.boolean(),
  handedOff: z.boolean(),
  /** What a person or the model gave as the reason, while a person has the session. */
  handoffReason: z.string().optional(),
  assignee: z.string().optional(),
  /** When it will be finished, unless a message comes first. */
  idleAt: Count.nullable(),
  updatedAt: Count,
});
export type SessionStatus = z.infer<typeof SessionStatus>;

export const Cursor = z.string().regex(/^\d{1,15}:[\da-f]{32}$/, 'must be the "next" of the previous page');

export const SessionFilter = z.object({
  /** A part of the app's name, the user's id or the session's id, whatever its case and accents. */
  text: z.string().trim().max(255).optional(),
  only: z.enum(['inTurn', 'handedOff']).optional(),
  cursor: Cursor.optional(),
});

/** The ways in which a session can lack a real answer. `failed`, `fallback` and `cancelled` are how its last message ended. */
export const Lack = z.enum(['waiting', 'undelivered', 'failed', 'fallback', 'handed_off', 'cancelled']);
export type Lack = z.infer<typeof Lack>;

/** The lacks that only an answer ends, unless an operator dismisses them. */
export const Dismissible = Lack.extract(['failed', 'fallback', 'cancelled']);

/** `since` does not apply to what is waiting, undelivered or `handed_off`, which is wrong now however old it is. */
export const LackFilter = z.object({
  lacks: z.array(Lack).min(1),
  error: z.string().optional(),
  since: Count,
  cursor: Cursor.optional(),
});
export type LackFilter = z.infer<typeof LackFilter>;

/** `error` is an outcome's code, or what a channel said. */
const Lacking = z.object({ lack: Lack, error: z.string().nullable(), since: Count });

/** The progress of a session's messages. */
export const Answering = z.object({
  pending: Count,
  /** The outcome of the last message, unless that is pending. */
  outcome: Outcome.pick({ status: true, error: true }).optional(),
  /** Why its replies are not reaching its channel. */
  undelivered: z.string().optional(),
});
export type Answering = z.infer<typeof Answering>;

/** An input whose turn may not have started. The `text` of a decision or a callback is its tool's name. */
export const Unstarted = z.object({
  kind: z.enum(['message', 'retry', 'trigger', 'outreach', 'decision', 'callback', 'reply', 'followUp']),
  messageId: z.string(),
  receivedAt: Count,
  text: z.string(),
  attachments: z.array(z.string()),
  /** How a decision or a callback ends its wait. */
  ends: Marks.shape.resumes.unwrap().pick({ how: true, by: true, note: true }).optional(),
});
export type Unstarted = z.infer<typeof Unstarted>;

const UNSTARTED_CHARS = 20_000;

export function asUnstarted(input: TurnInput): Unstarted {
  const { kind, messageId, receivedAt } = input;
  const parts = kind === 'message' ? input.parts : [];
  const files = parts.map((part) => part.inlineData ?? part.fileData).filter((file) => !!file);
  const text = 'text' in input ? input.text : 'call' in input ? input.call.name : textOf(parts);
  return {
    kind,
    messageId,
    receivedAt,
    text: text.length > UNSTARTED_CHARS ? `${text.slice(0, UNSTARTED_CHARS).toWellFormed()}…` : text,
    attachments: files.map((file) => file.mimeType ?? 'file'),
    ends: endOfWait(input),
  };
}

function endOfWait(input: TurnInput): Unstarted['ends'] {
  if (input.kind === 'callback') return { how: input.result ? 'answered' : 'expired' };
  if (input.kind !== 'decision') return undefined;
  if (!input.decision) return { how: 'expired' };
  const { approved, by, note } = input.decision;
  return { how: approved ? 'approved' : 'refused', by, note };
}

/** Sums over a session's messages. `cost` lacks that of the `unpriced` ones, which asked a model that has no price. */
export const Spending = Usage.required().extend({
  messages: Count,
  unpriced: Count,
  liked: Count,
  disliked: Count,
});
export type Spending = z.infer<typeof Spending>;

/** The messages that were accepted in one minute, and what has become of them. A fallback reply is `failed`. */
export const Minute = z.object({
  start: Count,
  messages: Count,
  answered: Count,
  pending: Count,
  failed: Count,
});
export type Minute = z.infer<typeof Minute>;

export const Control = z.enum(['finish', 'handoff', 'handback', 'cancel']);
export type Control = z.infer<typeof Control>;

/** What the audit trail calls each. */
export const CONTROL_ACTIONS: Record<Control, AuditAction> = {
  finish: 'session.finished',
  handoff: 'session.handed_off',
  handback: 'session.handed_back',
  cancel: 'messages.cancelled',
};

/** What a session waits for, and until when. A callback's id is a secret, so it is not here. */
export const OpenWait = z.discriminatedUnion('kind', [
  Approval.pick({ id: true, tool: true, approver: true }).extend({
    kind: z.literal('approval'),
    dueAt: Count,
  }),
  z.object({ kind: z.literal('callback'), tool: z.string(), dueAt: Count }),
  /** `text` is cut short. */
  z.object({ kind: z.literal('trigger'), text: z.string(), dueAt: Count }),
]);
export type OpenWait = z.infer<typeof OpenWait>;

export const DASHBOARD_QUERIES = {
  /** Most recently active first, or those of `keys` in their order. `opening` is the start of the first message. */
  'session.find': {
    to: 'agent',
    ask: SessionFilter.extend({
      ...OfApps.shape,
      keys: z.array(z.string()).optional(),
      limit: z.int().positive(),
    }),
    answer: z.object({
      sessions: z.array(SessionStatus.extend({ opening: z.string() })),
      next: z.string().optional(),
    }),
  },
  /** `lastFailure` is why the work at the head of the session's lane is being tried again. */
  'session.status': {
    to: 'agent',
    ask: SessionIds,
    answer: SessionStatus.extend({
      lastFailure: z.object({ attempts: Count, error: z.string() }).optional(),
    }).nullable(),
  },
  /** The inputs that wait for the session's hand-back, in order. */
  'session.kept': { to: 'agent', ask: SessionIds, answer: z.array(Unstarted) },

  /** Minutes with no message are left out. */
  'messages.perMinute': { to: 'ingest', ask: z.object({ since: Count }), answer: z.array(Minute) },
  'messages.ofSession': {
    to: 'ingest',
    ask: SessionIds,
    answer: Spending.extend({ feedback: z.array(Feedback.extend({ messageId: z.string() })) }),
  },
  /** Of the session's messages that went to a channel. */
  'messages.deliveries': {
    to: 'ingest',
    ask: SessionIds,
    answer: z.array(Delivery.extend({ messageId: z.string() })),
  },
  /** A reply's file. `id` is the end of its `url`. */
  'file.read': { to: 'ingest', ask: SessionIds.extend({ id: Id }), answer: NewFile },
  /** One result for each session, in the order given. */
  'messages.answering': { to: 'ingest', ask: z.array(SessionIds), answer: z.array(Answering) },
  /** The session's first inputs that have no outcome yet, in order. */
  'messages.pending': { to: 'ingest', ask: SessionIds, answer: z.array(Unstarted) },
  /** `sessions` come longest without an answer first. `groups` count them, whatever the filter's error and cursor. */
  'unanswered.find': {
    to: 'ingest',
    ask: LackFilter.extend({ limit: z.int().positive() }),
    answer: z.object({
      groups: z.array(Lacking.extend({ count: Count })),
      sessions: z.array(Lacking.extend({ ...SessionIds.shape, messages: Count })),
      next: z.string().optional(),
    }),
  },
  /** Dismisses what the filter finds, or only one session while it has lacked since that very time. Counts the sessions. */
  'unanswered.dismiss': {
    to: 'ingest',
    ask: LackFilter.omit({ cursor: true }).extend({
      lacks: z.array(Dismissible).min(1),
      only: SessionIds.extend({ since: Count }).optional(),
    }),
    answer: Count,
  },
  /** Retries the session's failed messages since its last answer, and counts them. */
  'session.retry': { to: 'ingest', ask: SessionIds, answer: Count },
  'message.send': { to: 'ingest', ask: SessionIds.extend({ id: Id, text: z.string() }), answer: Nothing },
  'message.retry': { to: 'ingest', ask: SessionIds.extend({ id: Id }), answer: Nothing },
  /** Gives the id of the message's retry, or none if its session has gone on without one. */
  'message.retryIfLast': {
    to: 'ingest',
    ask: SessionIds.extend({ id: Id }),
    answer: z.object({ retryId: z.string().optional() }),
  },
  'reply.send': {
    to: 'ingest',
    ask: SessionIds.extend({
      id: Id,
      text: z.string(),
      author: Id.optional(),
      attachments: NewFiles.optional(),
    }),
    answer: Nothing,
  },
  /** The open approvals, soonest to expire first. */
  'approvals.list': { to: 'ingest', ask: OfApps, answer: z.array(Approval.extend({ app: z.string() })) },
  'approvals.count': { to: 'ingest', ask: OfApps, answer: Count },
  /** Refuses one that is the user's to decide. `isRepeat` says that the same decision had been made before. */
  'approval.decide': {
    to: 'ingest',
    ask: Decision.extend({ app: Id, id: Id }),
    answer: SessionIds.extend({ isRepeat: z.boolean() }),
  },
  /** The session's open waits, soonest due first. */
  'waits.list': { to: 'ingest', ask: SessionIds, answer: z.array(OpenWait) },
  /** `upTo` is the last message to cancel. `by` acts, and takes the session `from` a colleague. */
  'session.control': {
    to: 'ingest',
    ask: SessionIds.extend({
      control: Control,
      upTo: Id.optional(),
      by: Id,
      from: z.string().optional(),
    }),
    answer: Nothing,
  },
  'user.present': { to: 'ingest', ask: UserIds, answer: UserRef },
  'user.count': { to: 'ingest', ask: UserIds, answer: z.object({ messages: Count, waits: Count }) },
  /** The document that the API's export streams, whole. */
  'user.export': { to: 'ingest', ask: UserIds, answer: z.string() },
  'user.erase': { to: 'ingest', ask: UserIds, answer: Nothing },
} as const;

export type DashboardQuery = keyof typeof DASHBOARD_QUERIES;
