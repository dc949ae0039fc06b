import {
  type Answer,
  type Ask,
  appKey,
  type Memory,
  ownerOf,
  type SearchMode,
  sessionKey,
} from '@recado/contracts';
import { type Asker, type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { isBlank, isoTimeIn } from '@recado/text';
import { entryPostings } from '../profile/keys.ts';
import { recalledEntries } from '../profile/read.ts';
import { fitting, readContents } from './contents.ts';
import { type Known, readKnown } from './known.ts';
import { type Hit, search } from './search.ts';

type EventHit = Hit<{ sessionId: string; eventId: string; author: string; timeZone: string | null }>;

const HITS_PER_EVENT = 3;

export function searchQueries(
  context: ServiceContext,
): Omit<QueryHandlers<'memory'>, `${'apps' | 'archive' | 'profile'}.${string}` | 'memory.isBusy'> {
  async function searchEvents(
    { query, limit, ...ref }: Ask<'memory.search'>,
    asker: Asker,
    known?: Known,
  ): Promise<{ mode: SearchMode; hits: EventHit[] }> {
    const owner = ownerOf(ref);
    const { state } = known ?? (await readKnown(context, owner));
    const columns = sql`session_id, event_id, memory_events.author, time_zone`;
    const sources = sql`memory_events`;
    return search(
      context,
      {
        app: ref.app,
        scope: owner.key,
        query,
        limit,
        perSource: HITS_PER_EVENT,
        sources,
        columns,
        extraPostings: (terms) => entryPostings(context.db, owner, state, terms),
      },
      asker,
    );
  }

  async function explain(
    question: Ask<'memory.recall'>,
    asker: Asker,
    known?: Known,
  ): Promise<Answer<'memory.explain'>> {
    const { mode, hits } = await searchEvents(question, asker, known);
    const best = hits.slice(0, question.limit);
    const memories = best.map((hit) => ({
      ...asMemory(hit),
      timestamp: isoTimeIn(hit.writtenAt, hit.timeZone ?? question.timeZone),
      why: hit.why,
    }));
    return { mode, memories: fitting(memories) };
  }

  return {
    // All that a turn asks of memory, in one question.
    async 'memory.recall'(question, asker) {
      if (!question.withProfile) return explain(question, asker);
      const known = await readKnown(context, ownerOf(question));
      const profile = recalledEntries(known.state, question.timeZone);
      if (known.hasPassages && !isBlank(question.query))
        return { ...(await explain(question, asker, known)), profile };
      return {
        mode: 'keyword',
        memories: [],
        profile,
        hasNoMemories: !known.hasPassages && profile.length === 0,
      };
    },

    'memory.explain': explain,

    // Each hit carries its event's whole content, so an event is given once, by its best passage.
    async 'memory.search'(question, asker) {
      const { mode, hits } = await searchEvents(question, asker);
      const isBest = (hit: EventHit): boolean => hit === hits.find(({ source }) => source === hit.source);
      const best = hits.filter(isBest).slice(0, question.limit);
      const memories = fitting(best.map(asMemory));
      const contents = await readContents(context.db, question, best.slice(0, memories.length));
      return {
        mode,
        memories: memories.map((memory, index) => ({ ...memory, content: contents[index] ?? {} })),
      };
    },

    async 'memory.session'(ref) {
      const { db, store } = context;
      const owner = ownerOf(ref);
      await store.requireGeneration(owner);
      const { archivedEvents } = await db.one<{ archivedEvents: number }>(sql`
        select count(*) as archived_events from memory_events where owner = ${owner.key} and session_id = ${ref.session}`);
      const passages = await db.all<{ id: string }>(
        sql`select id from memory_passages where parent = ${sessionKey(ref)}`,
      );
      return { archivedEvents, passages: passages.map(({ id }) => id) };
    },

    async 'knowledge.search'({ app, query, limit }, asker) {
      const { mode, hits } = await search<{ docId: string; title: string }>(
        context,
        {
          app,
          scope: appKey(app),
          perSource: Number.POSITIVE_INFINITY,
          query,
          limit,
          sources: sql`memory_documents`,
          columns: sql`doc_id, title`,
        },
        asker,
      );
      return {
        mode,
        results: fitting(
          hits.slice(0, limit).map(({ docId, title, text, score }) => ({ docId, title, text, score })),
        ),
      };
    },
  };
}

function asMemory({ sessionId, eventId, author, writtenAt, text, score }: EventHit): Omit<Memory, 'content'> {
  return { sessionId, eventId, author, timestamp: new Date(writtenAt).toISOString(), text, score };
}
