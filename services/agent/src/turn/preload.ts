import { isNote, partsOf, textOf } from '@recado/contracts';
import type { Turn } from './turn.ts';

const HITS = 5;
const DEADLINE_MS = 3_000;

/** On a session's first turn, what memory has on the user's message. The turn goes on without it if need be. */
export async function preloadMemory({ app, isFirst, ref, events, bus, log }: Turn): Promise<string[]> {
  if (!app.memory || !isFirst) return [];
  try {
    const query = textOf(
      partsOf(events[0] ?? {}).filter((part) => !isNote(part)),
      '\n',
    );
    const { memories } = await bus.ask('memory.recall', { ...ref, query, limit: HITS }, DEADLINE_MS);
    return memories.map(({ timestamp, author, text }) => `${timestamp.slice(0, 10)}, ${author}: ${text}`);
  } catch (err) {
    log.warn({ err }, 'memory was not preloaded');
    return [];
  }
}
