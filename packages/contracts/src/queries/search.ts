import { z } from 'zod';
import { Content } from '../adk.ts';
import { Count, Id, UserRef } from '../ids.ts';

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

const Search = { query: z.string(), limit: z.int().positive() };

export const SEARCH_QUERIES = {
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
  'vectors.count': { to: 'embedding', ask: z.object({}), answer: VectorCounts },
} as const;
