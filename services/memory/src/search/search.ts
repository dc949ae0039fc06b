import type { SearchMode } from '@recado/contracts';
import { list, type ServiceContext, type Statement, sql } from '@recado/platform';
import { clean, cut, termsOf } from '@recado/text';
import { postingsOf, sizeOf } from '../keyword-index.ts';
import { rank } from './rank.ts';

const MAX_QUERY_CHARS = 2_000;
const VECTOR_DEADLINE_MS = 2_000;
/** Ranked passages may share a source, or belong to one that is still being indexed. */
const CANDIDATES_PER_HIT = 3;

interface Search {
  scope: string;
  query: string;
  limit: number;
  /** The table of the passages' sources, and which of its columns a hit carries. */
  sources: Statement;
  columns: Statement;
}

interface Passage {
  id: string;
  source: string;
  text: string;
  writtenAt: number;
}

export type Hit<Source> = Passage & Source & { score: number };

export async function search<Source>(
  { db, bus }: ServiceContext,
  { scope, query: asked, limit, sources, columns }: Search,
): Promise<{ mode: SearchMode; hits: Hit<Source>[] }> {
  const size = await sizeOf(db, scope);
  if (size.passages === 0) return { mode: 'keyword', hits: [] };

  const query = clean(cut(asked, MAX_QUERY_CHARS));
  const candidates = limit * CANDIDATES_PER_HIT;
  const [postings, neighbours] = await Promise.all([
    postingsOf(db, scope, [...new Set(termsOf(query))]),
    bus.ask('vectors.nearest', { scope, query, limit: candidates }, VECTOR_DEADLINE_MS).catch(() => null),
  ]);
  const mode = neighbours ? 'hybrid' : 'keyword';
  const ranked = rank(postings, size, neighbours ?? []).slice(0, candidates);
  if (ranked.length === 0) return { mode, hits: [] };

  const rows = await db.all<Passage & Source>(sql`
    select id, source, text, written_at, ${columns} from memory_passages join ${sources} using (source)
    where scope = ${scope} and id in ${list(ranked.map(({ id }) => id))}`);
  const found = new Map(rows.map((row) => [row.id, row]));
  const hits = ranked.flatMap(({ id, score }) => {
    const row = found.get(id);
    return row ? [{ ...row, score }] : [];
  });
  return { mode, hits };
}
