// A query is a question that one service asks another, and waits for. Queries are never stored.
import { z } from 'zod';
import { Attachment, NewFile } from '../files.ts';
import { Count, Id, SERVICES, type ServiceName, SessionRef } from '../ids.ts';
import { Ended } from '../inputs.ts';
import { Approval, CallWait } from '../waits.ts';
import { APP_EDITING_QUERIES, PLAYBACK_QUERIES } from './app-editing.ts';
import { APP_QUERIES } from './apps.ts';
import { ARCHIVE_QUERIES } from './archive.ts';
import { COUNTED_QUERIES } from './counted.ts';
import { DASHBOARD_QUERIES } from './dashboard.ts';
import { INBOX_QUERIES } from './inbox.ts';
import { KNOWLEDGE_QUERIES } from './knowledge.ts';
import { OPERATION_QUERIES } from './operations.ts';
import { OUTREACH_QUERIES } from './outreach.ts';
import { PROFILE_QUERIES } from './profile.ts';
import { REPORT_QUERIES } from './reports.ts';
import { SEARCH_QUERIES } from './search.ts';
import { SESSION_QUERIES } from './sessions.ts';
import { STAFF_QUERIES } from './staff.ts';

export * from './app-editing.ts';
export * from './apps.ts';
export * from './counted.ts';
export * from './dashboard.ts';
export * from './inbox.ts';
export * from './knowledge.ts';
export * from './operations.ts';
export * from './outreach.ts';
export * from './reports.ts';
export * from './search.ts';

export const QUERIES = {
  ...SESSION_QUERIES,
  ...SEARCH_QUERIES,
  ...KNOWLEDGE_QUERIES,
  ...ARCHIVE_QUERIES,
  ...PROFILE_QUERIES,
  ...DASHBOARD_QUERIES,
  ...STAFF_QUERIES,
  ...INBOX_QUERIES,
  ...OUTREACH_QUERIES,
  ...REPORT_QUERIES,
  ...APP_QUERIES,
  ...COUNTED_QUERIES,
  ...APP_EDITING_QUERIES,
  ...PLAYBACK_QUERIES,
  ...OPERATION_QUERIES,
  /** For a receiver with a gap in a lane. Gives the lowest of the missing numbers that ingest still has. */
  'facts.resend': {
    to: 'ingest',
    ask: z.object({
      receiver: z.enum(SERVICES),
      owner: z.string(),
      lane: z.string(),
      fromSeq: Count,
      beforeSeq: Count,
    }),
    answer: Count.nullable(),
  },
  /** For an agent that may have been restored from a backup: how an input has ended, as a replay would say. */
  'input.ended': {
    to: 'ingest',
    ask: SessionRef.extend({ messageId: Id, seq: Count }),
    answer: z.object({ ended: Ended.optional() }),
  },
  /** For an ingest that may have been restored from a backup: a page of the facts that the agent received after this id. */
  'facts.received': {
    to: 'agent',
    ask: z.object({ after: z.string() }),
    answer: z.array(
      z.object({
        id: z.string(),
        owner: z.string(),
        generation: Count,
        lane: z.string(),
        seq: Count.nullable(),
      }),
    ),
  },
  /** Asked before the call is logged as waiting, so that a decision or callback finds the wait. A repeat gives the same id. */
  'wait.open': {
    to: 'ingest',
    ask: SessionRef.extend({ name: Id, messageId: Id, wait: CallWait, dueAt: Count }),
    answer: z.object({ id: z.string() }),
  },
  /** Asked before the result of the call that attached the file is logged, so that its `url` opens from then on. */
  'file.store': { to: 'ingest', ask: SessionRef.extend({ file: NewFile }), answer: Attachment },
  /** Withdraws a tool's pending approvals that the model asked for before it had read this input, and lists them. */
  'approvals.withdraw': {
    to: 'ingest',
    ask: SessionRef.extend({ tool: z.string(), beforeSeq: Count }),
    answer: z.array(Approval.pick({ id: true, args: true })),
  },
} as const;

type Queries = typeof QUERIES;
export type QueryName = keyof Queries;
export type Ask<Name extends QueryName> = z.infer<Queries[Name]['ask']>;
export type Answer<Name extends QueryName> = z.infer<Queries[Name]['answer']>;

/** What a query's handler gives. One whose answer is `Nothing` returns nothing. */
export type HandlerResult<Name extends QueryName> =
  Answer<Name> extends Record<string, never> ? Promise<void> : Promise<Answer<Name>>;

/** The queries that a service answers itself. */
export type QueriesFor<Service extends ServiceName> = Exclude<
  { [Name in QueryName]: Queries[Name]['to'] extends Service ? Name : never }[QueryName],
  keyof typeof OPERATION_QUERIES
>;
