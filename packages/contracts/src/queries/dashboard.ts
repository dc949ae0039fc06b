// What the dashboard asks, for an operator who sees across apps and users.
import { z } from 'zod';
import { Count, Id, SessionIds, SessionRef, UserIds, UserRef } from '../ids.ts';
import { Usage } from '../outcome.ts';
import { Approval, Decision } from '../waits.ts';

/** Where a session stands with the agent. */
export const Standing = SessionRef.extend({
  lastSeq: Count,
  archivedSeq: Count,
  inTurn: z.boolean(),
  handedOff: z.boolean(),
  /** When it will be finished, unless a message comes first. */
  idleAt: Count.nullable(),
  updatedAt: Count,
});
export type Standing = z.infer<typeof Standing>;

export const SessionFilter = z.object({
  /** A part of the app's name, the user's id or the session's id. */
  text: Id.optional(),
  only: z.enum(['inTurn', 'handedOff']).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}:[\da-f]{32}$/, 'must be the "next" of the previous page')
    .optional(),
});

/** The messages that were accepted in one minute, and what has become of them. */
export const Minute = Usage.extend({ start: Count, messages: Count, failed: Count });
export type Minute = z.infer<typeof Minute>;

export const Control = z.enum(['finish', 'handoff', 'handback', 'cancel']);
export type Control = z.infer<typeof Control>;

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

const Nothing = z.object({});

export const DASHBOARD_QUERIES = {
  /** Most recently active first. `opening` is the start of the first message. */
  'session.find': {
    to: 'agent',
    ask: SessionFilter.extend({ limit: z.int().positive() }),
    answer: z.object({
      sessions: z.array(Standing.extend({ opening: z.string() })),
      next: z.string().optional(),
    }),
  },
  /** `setback` is why the work at the head of the session's lane is being tried again. */
  'session.standing': {
    to: 'agent',
    ask: SessionIds,
    answer: Standing.extend({
      setback: z.object({ attempts: Count, error: z.string() }).optional(),
    }).nullable(),
  },

  'apps.list': { to: 'ingest', ask: Nothing, answer: z.array(z.string()) },
  /** Minutes with no message are left out. */
  'messages.perMinute': { to: 'ingest', ask: z.object({ since: Count }), answer: z.array(Minute) },
  'messages.countPending': { to: 'ingest', ask: SessionIds, answer: Count },
  'message.send': { to: 'ingest', ask: SessionIds.extend({ id: Id, text: z.string() }), answer: Nothing },
  'message.retry': { to: 'ingest', ask: SessionIds.extend({ id: Id }), answer: Nothing },
  'reply.send': {
    to: 'ingest',
    ask: SessionIds.extend({ id: Id, text: z.string(), author: Id.optional() }),
    answer: Nothing,
  },
  /** Of every app, the first to expire first. */
  'approvals.list': { to: 'ingest', ask: Nothing, answer: z.array(Approval.extend({ app: z.string() })) },
  'approvals.count': { to: 'ingest', ask: Nothing, answer: Count },
  /** Refuses one that is the user's to decide. `isRepeat` says that the same decision had been made before. */
  'approval.decide': {
    to: 'ingest',
    ask: Decision.extend({ app: Id, id: Id }),
    answer: SessionIds.extend({ isRepeat: z.boolean() }),
  },
  /** The first to be due first. */
  'waits.list': { to: 'ingest', ask: SessionIds, answer: z.array(OpenWait) },
  /** `reason` is a hand-off's. */
  'session.control': {
    to: 'ingest',
    ask: SessionIds.extend({ control: Control, reason: z.string().optional() }),
    answer: Nothing,
  },
  'user.present': { to: 'ingest', ask: UserIds, answer: UserRef },
  /** The document that the API's export streams, whole. */
  'user.export': { to: 'ingest', ask: UserIds, answer: z.string() },
  'user.erase': { to: 'ingest', ask: UserIds, answer: Nothing },
} as const;

export type DashboardQuery = keyof typeof DASHBOARD_QUERIES;
