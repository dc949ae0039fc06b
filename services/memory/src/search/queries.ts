import {
  type Ask,
  appKey,
  type Content,
  decodeJson,
  type Memory,
  ownerOf,
  type SearchMode,
  sessionKey,
} from '@recado/contracts';
import { list, type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { type Hit, search } from './search.ts';

type EventHit = Hit<{ sessionId: string; eventId: string; author: string }>;

const PASSAGES_PER_EVENT = 3;

export function searchQueries(context: ServiceContext): Omit<QueryHandlers<'memory'>, `archive.${string}`> {
  async function searchEvents({
    query,
    limit,
    ...ref
  }: Ask<'memory.search'>): Promise<{ mode: SearchMode; hits: EventHit[] }> {
    const owner = ownerOf(ref);
    await context.store.admit(owner);
    const columns = sql`session_id, event_id, memory_events.author`;
    const sources = sql`memory_events`;
    return search(context, {
      app: ref.app,
      scope: owner.key,
      query,
      limit,
      perSource: PASSAGES_PER_EVENT,
      sources,
      columns,
    });
  }

  async function contentsOf(hits: EventHit[]): Promise<Map<string, Content>> {
    if (hits.length === 0) return new Map();
    const rows = await context.db.all<{ source: string; content: string }>(sql`
      select source, content from memory_events where source in ${list(hits.map(({ source }) => source))}`);
    return new Map(rows.map(({ source, content }) => [source, decodeJson(content) as Content]));
  }

  return {
    async 'memory.recall'(question) {
      const { mode, hits } = await searchEvents(question);
      return { mode, memories: hits.slice(0, question.limit).map(asMemory) };
    },

    // Each hit carries its event's whole content, so an event is given once, by its best passage.
    async 'memory.search'(question) {
      const { mode, hits } = await searchEvents(question);
      const isBest = (hit: EventHit): boolean => hit === hits.find(({ source }) => source === hit.source);
      const best = hits.filter(isBest).slice(0, question.limit);
      const contents = await contentsOf(best);
      return {
        mode,
        memories: best.map((hit) => ({ ...asMemory(hit), content: contents.get(hit.source) ?? {} })),
      };
    },

    async 'memory.explain'(question) {
      const { mode, hits } = await searchEvents(question);
      return {
        mode,
        memories: hits.slice(0, question.limit).map((hit) => ({ ...asMemory(hit), why: hit.why })),
      };
    },

    async 'memory.session'(ref) {
      const { db, store } = context;
      const owner = ownerOf(ref);
      await store.admit(owner);
      const { archivedEvents } = await db.one<{ archivedEvents: number }>(sql`
        select count(*) as archived_events from memory_events where owner = ${owner.key} and session_id = ${ref.session}`);
      const passages = await db.all<{ id: string }>(
        sql`select id from memory_passages where parent = ${sessionKey(ref)}`,
      );
      return { archivedEvents, passages: passages.map(({ id }) => id) };
    },

    async 'knowledge.search'({ app, query, limit }) {
      const { mode, hits } = await search<{ docId: string; title: string }>(context, {
        app,
        scope: appKey(app),
        perSource: Number.POSITIVE_INFINITY,
        query,
        limit,
        sources: sql`memory_documents`,
        columns: sql`doc_id, title`,
      });
      return {
        mode,
        results: hits.slice(0, limit).map(({ docId, title, text, score }) => ({ docId, title, text, score })),
      };
    },
  };
}

function asMemory({ sessionId, eventId, author, writtenAt, text, score }: EventHit): Omit<Memory, 'content'> {
  return { sessionId, eventId, author, timestamp: new Date(writtenAt).toISOString(), text, score };
}
