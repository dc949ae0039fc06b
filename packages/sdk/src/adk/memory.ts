import type {
  BaseMemoryService,
  MemoryEntry,
  SearchMemoryRequest,
  SearchMemoryResponse,
  Session,
} from '@google/adk';
import { type Memory, Pieces, partsOf, type Event as Stored } from '@recado/contracts';
import { userPath } from '../client/paths.ts';
import { Connection, type RecadoOptions } from './connection.ts';
import { toStored } from './events.ts';

/** `preload_memory` searches for the user's whole message, and a URL has only so much room. */
const MAX_QUERY_CHARS = 1_000;
/** A larger call or result is recalled as its matching passage alone. */
const MAX_TOOL_PART_BYTES = 8_000;

/** Gives an ADK Runner the memory of Recado. */
export class RecadoMemoryService implements BaseMemoryService {
  readonly #recado: Connection;

  constructor(options: RecadoOptions = {}) {
    this.#recado = new Connection(options);
  }

  /** Returns once Recado has stored the events, which can be found a moment later. Adding them twice changes nothing. */
  async addSessionToMemory({ appName, userId, id, events }: Session): Promise<void> {
    const pieces = new Pieces<Stored>();
    let after = 0;
    for (const piece of [...events.map((event) => pieces.add(toStored(event))), pieces.rest()]) {
      if (!piece?.length) continue;
      await this.#recado.send('POST', `${userPath({ app: appName, user: userId })}/memory?after=${after}`, {
        id,
        events: piece,
      });
      after += piece.length;
    }
  }

  async searchMemory({ appName, userId, query }: SearchMemoryRequest): Promise<SearchMemoryResponse> {
    const q = query.trim().slice(0, MAX_QUERY_CHARS);
    if (!q) return { memories: [] };
    const path = `${userPath({ app: appName, user: userId })}/memory?${new URLSearchParams({ q })}`;
    const { answer } = await this.#recado.send<{ memories: Memory[] }>('GET', path);
    return { memories: answer.memories.map(asEntry) };
  }
}

/** ADK's memory tools read only text, so the passage comes first, and then the event's own calls and results. */
function asEntry(memory: Memory): MemoryEntry {
  const { author, timestamp, text, content } = memory;
  const toolParts = partsOf(memory)
    .filter((part) => part.functionCall || part.functionResponse)
    .map(({ functionCall, functionResponse }) => (functionCall ? { functionCall } : { functionResponse }))
    .filter((part) => Buffer.byteLength(JSON.stringify(part)) <= MAX_TOOL_PART_BYTES);
  const recalled = { role: content.role ?? undefined, parts: [{ text }, ...toolParts] };
  return { author, timestamp, content: recalled as MemoryEntry['content'] };
}
