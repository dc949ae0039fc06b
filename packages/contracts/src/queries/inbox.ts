// What the inbox asks: who needs a person, and each conversation as its user saw it.
import { z } from 'zod';
import { HandoffEnd } from '../handoffs.ts';
import { Count, SessionIds } from '../ids.ts';
import { OfApps } from '../staff.ts';
import { Approval } from '../waits.ts';

/** A session that is with a person, or has an approval for one to decide. */
export const Case = SessionIds.extend({
  channel: z.string().optional(),
  reason: z.string().optional(),
  assignee: z.string().optional(),
  /** The tool of its oldest such approval. */
  approval: z.string().optional(),
  waitingSince: Count.optional(),
  /** Its last reply did not reach the user. */
  isUndelivered: z.boolean(),
});
export type Case = z.infer<typeof Case>;

/** What the agent knows of a session's user. `wrote` is their last message, which has no `text` if it is only a file. */
export const Contact = z.object({
  name: z.string().optional(),
  phone: z.string().optional(),
  wrote: z.object({ seq: Count, text: z.string() }).optional(),
});
export type Contact = z.infer<typeof Contact>;

/** A user's file is a `part` of the event. A reply's has an `id`. */
export const SaidFile = z.object({
  mimeType: z.string(),
  name: z.string().optional(),
  transcript: z.string().optional(),
  part: Count.optional(),
  id: z.string().optional(),
});
export type SaidFile = z.infer<typeof SaidFile>;

const Logged = z.object({ seq: Count, at: z.number(), by: z.string().optional() });

export const Said = Logged.extend({
  kind: z.enum(['user', 'agent', 'person']),
  messageId: z.string().optional(),
  text: z.string(),
  /** What Recado wrote for the model about a user's message, such as what it quotes. */
  descriptions: z.array(z.string()),
  files: z.array(SaidFile),
  choices: z.array(z.string()),
});
export type Said = z.infer<typeof Said>;

/** What was said, or what happened between the messages. The user did not see the latter. */
export const ConversationLine = z.discriminatedUnion('kind', [
  Said,
  Logged.extend({ kind: z.literal('handoff'), reason: z.string().optional() }),
  Logged.extend({ kind: z.literal('handback'), why: HandoffEnd }),
  Logged.extend({ kind: z.literal('decision'), tool: z.string(), isApproved: z.boolean() }),
]);
export type ConversationLine = z.infer<typeof ConversationLine>;

/** For a channel that takes replies only for a while after the user's last message. */
export const ReplyWindow = z.object({
  closesAt: Count,
  /** Whether a later reply is kept until the user writes again. Otherwise it fails. */
  holdsReplies: z.boolean(),
});
export type ReplyWindow = z.infer<typeof ReplyWindow>;

export const MAX_LINES_ASKED = 200;

export const INBOX_QUERIES = {
  /** Longest wait first. `listed` counts the cases of the `assignee`, or all. `waiting` counts everyone's. */
  'inbox.list': {
    to: 'ingest',
    ask: OfApps.extend({ assignee: z.string().optional(), limit: Count }),
    answer: z.object({ cases: z.array(Case), listed: Count, waiting: Count }),
  },
  'inbox.case': {
    to: 'ingest',
    ask: SessionIds,
    answer: z.object({
      channel: z.string().optional(),
      window: ReplyWindow.optional(),
      approvals: z.array(Approval.extend({ app: z.string() })),
    }),
  },
  /** Of the events after number `after`, up to number `upTo`. */
  'inbox.lines': {
    to: 'ingest',
    ask: SessionIds.extend({ after: Count, upTo: Count }),
    answer: z.array(ConversationLine),
  },
  /** A file that the user sent. */
  'inbox.file': {
    to: 'ingest',
    ask: SessionIds.extend({ seq: Count, part: Count }),
    answer: z.object({ mimeType: z.string(), data: z.string(), name: z.string().optional() }),
  },
  /** One for each session, in the order given. */
  'session.contacts': { to: 'agent', ask: z.array(SessionIds), answer: z.array(Contact) },
} as const;

export type InboxQuery = keyof typeof INBOX_QUERIES;
