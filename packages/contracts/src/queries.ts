// A query is a question that one service asks another, and waits for. Queries are never stored.
import { z } from 'zod';
import { AnyObject, Content, Event, Session } from './adk.ts';
import { Count, Id, type ServiceName, SessionRef, UserRef } from './ids.ts';

export const SearchMode = z.enum(['hybrid', 'keyword']);
export type SearchMode = z.infer<typeof SearchMode>;

export const Memory = z.object({
  sessionId: z.string(),
  eventId: z.string(),
  author: z.string(),
  timestamp: z.string().describe('ISO 8601'),
  text: z.string().describe('The passage that matched'),
  content: Content.describe("The event's native ADK content"),
  score: z.number().describe('Orders this response, and means nothing beyond it'),
});
export type Memory = z.infer<typeof Memory>;

export const MemoryResults = z.object({ mode: SearchMode, memories: z.array(Memory) });

export const KnowledgeResults = z.object({
  mode: SearchMode,
  results: z.array(z.object({ docId: z.string(), title: z.string(), text: z.string(), score: z.number() })),
});

export const VectorCounts = z.object({ real: Count, fallback: Count });

export const Workload = z.object({ backlog: Count, deadLetters: Count });
export type Workload = z.infer<typeof Workload>;

const Nothing = z.object({});
const Search = { query: z.string(), limit: z.int().positive() };

const workloadOf = <To extends ServiceName>(
  to: To,
): { to: To; ask: typeof Nothing; answer: typeof Workload } => ({
  to,
  ask: Nothing,
  answer: Workload,
});

export const QUERIES = {
  'session.read': {
    to: 'agent',
    ask: SessionRef.extend({ after: Count, limit: z.int().positive() }),
    answer: z.object({ session: Session, lastSeq: Count }).nullable(),
  },
  'session.list': {
    to: 'agent',
    ask: UserRef.extend({ after: Count, limit: z.int().positive() }),
    answer: z.object({ sessions: z.array(Session), next: Count.optional() }),
  },
  'session.create': {
    to: 'agent',
    ask: SessionRef.extend({ state: AnyObject }),
    answer: z.object({ created: z.boolean() }),
  },
  'session.delete': { to: 'agent', ask: SessionRef, answer: Nothing },
  'session.append': {
    to: 'agent',
    ask: SessionRef.extend({ event: Event, after: Count }),
    answer: z.object({ seq: Count }),
  },

  'memory.search': { to: 'memory', ask: UserRef.extend(Search), answer: MemoryResults },
  /** The same search without each event's content, which can be megabytes that a model is never shown. */
  'memory.recall': {
    to: 'memory',
    ask: UserRef.extend(Search),
    answer: MemoryResults.extend({ memories: z.array(Memory.omit({ content: true })) }),
  },
  'knowledge.search': { to: 'memory', ask: z.object({ app: Id, ...Search }), answer: KnowledgeResults },

  /** Answers null when vectors cannot help: the embedder is absent or down, or the scope has no real vector. */
  'vectors.nearest': {
    to: 'embedding',
    ask: z.object({ scope: z.string(), ...Search }),
    answer: z.array(z.object({ id: z.string(), closeness: z.number() })).nullable(),
  },
  'vectors.count': { to: 'embedding', ask: Nothing, answer: VectorCounts },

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
