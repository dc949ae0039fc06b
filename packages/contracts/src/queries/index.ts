// A query is a question that one service asks another, and waits for. Queries are never stored.
import { z } from 'zod';
import { Count, type ServiceName } from '../ids.ts';
import { ARCHIVE_QUERIES } from './archive.ts';
import { DASHBOARD_QUERIES } from './dashboard.ts';
import { SEARCH_QUERIES } from './search.ts';
import { SESSION_QUERIES } from './sessions.ts';

export * from './dashboard.ts';
export * from './search.ts';

export const Workload = z.object({ backlog: Count, deadLetters: Count });
export type Workload = z.infer<typeof Workload>;

const Nothing = z.object({});

const workloadOf = <To extends ServiceName>(
  to: To,
): { to: To; ask: typeof Nothing; answer: typeof Workload } => ({
  to,
  ask: Nothing,
  answer: Workload,
});

export const QUERIES = {
  ...SESSION_QUERIES,
  ...SEARCH_QUERIES,
  ...ARCHIVE_QUERIES,
  ...DASHBOARD_QUERIES,
  'ingest.workload': workloadOf('ingest'),
  'agent.workload': workloadOf('agent'),
  'memory.workload': workloadOf('memory'),
  'embedding.workload': workloadOf('embedding'),
} as const;

type Queries = typeof QUERIES;
export type QueryName = keyof Queries;
export type Ask<Name extends QueryName> = z.infer<Queries[Name]['ask']>;
export type Answer<Name extends QueryName> = z.infer<Queries[Name]['answer']>;

/** The queries that a service answers itself. The platform answers for its workload. */
export type QueriesFor<Service extends ServiceName> = Exclude<
  { [Name in QueryName]: Queries[Name]['to'] extends Service ? Name : never }[QueryName],
  `${string}.workload`
>;
