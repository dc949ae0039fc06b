import { z } from 'zod';
import { Content } from '../adk.ts';
import { Count, Id, SessionRef, UserRef } from '../ids.ts';
import { ProfileEntry } from '../profile.ts';

export const SearchMode = z.enum(['hybrid', 'keyword']);
export type SearchMode = z.infer<typeof SearchMode>;

export const Memory = z.object({
  sessionId: z.string(),
  eventId: z.string(),
  author: z.string(),
  timestamp: z.string().describe('ISO 8601'),
  text: z.string().describe('The passage that matched'),
  content: Content.describe(
    "The event's native ADK content. Once a response holds 8 MiB, it lacks its attachments or is only the passage",
  ),
  score: z.number().describe('Orders this response, and means nothing beyond it'),
});
export type Memory = z.infer<typeof Memory>;

export const MemoryResults = z.object({ mode: SearchMode, memories: z.array(Memory) });

export const KnowledgeResults = z.object({
  mode: SearchMode,
  results: z.array(z.object({ docId: z.string(), title: z.string(), text: z.string(), score: z.number() })),
});

export const VectorCounts = z.object({
  real: Count,
  fallback: Count,
  outdated: Count.optional().describe(
    'Made by another model, and still to be replaced. Absent when there are none',
  ),
});
export type VectorCounts = z.infer<typeof VectorCounts>;

/** Why a passage ranks where it does. A signal that played no part is absent. */
export const Explanation = z.object({
  words: z.array(z.string()).describe("The query's words that the passage has, folded"),
  adds: z.record(z.string(), z.number()).describe('Signals that are summed'),
  boosts: z.record(z.string(), z.number()).describe('Signals that multiply the sum'),
});
export type Explanation = z.infer<typeof Explanation>;

const Search = { query: z.string(), limit: z.int().positive() };

export const SEARCH_QUERIES = {
  'memory.search': { to: 'memory', ask: UserRef.extend(Search), answer: MemoryResults },
  /** The same search without each event's content, which can be megabytes that a model is never shown. */
  'memory.recall': {
    to: 'memory',
    ask: UserRef.extend({
      ...Search,
      withProfile: z.boolean().optional(),
      /** The answer's times have the offset of the zone in which they were said, or of this one if that is unknown. */
      timeZone: z.string().optional(),
    }),
    answer: MemoryResults.extend({
      memories: z.array(Memory.omit({ content: true }).extend({ why: Explanation.optional() })),
      profile: z.array(ProfileEntry).optional(),
      /** Set with `withProfile` if memory has nothing on the user. It sends the notice `remembered` when that changes. */
      hasNoMemories: z.boolean().optional(),
    }),
  },
  'memory.explain': {
    to: 'memory',
    ask: UserRef.extend(Search),
    answer: MemoryResults.extend({
      memories: z.array(Memory.omit({ content: true }).extend({ why: Explanation })),
    }),
  },
  /** How much of a session has reached memory. */
  'memory.session': {
    to: 'memory',
    ask: SessionRef,
    answer: z.object({ archivedEvents: Count, passages: z.array(z.string()) }),
  },
  'knowledge.search': { to: 'memory', ask: z.object({ app: Id, ...Search }), answer: KnowledgeResults },

  'vectors.nearest': {
    to: 'embedding',
    ask: z.object({ app: Id, scope: z.string(), ...Search }),
    answer: z.object({
      /** Null when vectors cannot help: the embedder is absent or down, or the scope has no real vector. */
      close: z.array(z.object({ id: z.string(), closeness: z.number() })).nullable(),
      /** Whether it is worth asking `passages.rerank`. */
      reranks: z.boolean(),
    }),
  },
  /** The log-odds that each text answers the query, for as many of the first texts as there was time for. */
  'passages.rerank': {
    to: 'embedding',
    ask: z.object({ query: z.string(), texts: z.array(z.string()), withinMs: Count }),
    answer: z.array(z.number()),
  },
  'vectors.count': { to: 'embedding', ask: z.object({}), answer: VectorCounts },
  'vectors.countOf': {
    to: 'embedding',
    ask: z.object({ passages: z.array(z.string()) }),
    answer: VectorCounts,
  },
} as const;
