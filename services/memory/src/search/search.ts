import type { SearchMode } from '@recado/contracts';
import { list, type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import { clean, cut } from '@recado/text';
import { sourcePartOf } from '../index/keywords.ts';
import { matchesOf, type Posting } from './match.ts';
import { type Question, questionOf } from './question.ts';
import { type Ranked, rank } from './rank.ts';
import { outlineOf, placesAround, postingsDuring, postingsOf } from './reads.ts';
import { byReranker, byWording, finished } from './wording.ts';

const MAX_QUERY_CHARS = 2_000;
const VECTOR_DEADLINE_MS = 2_000;
const RERANK_MS = 1_500;
/** How many passages each step hands to the next, at least. */
const MATCHES = 100;
const CLOSE_VECTORS = 50;
const FINALISTS = 30;
/** Ranked passages may share a source, or belong to one that is still being indexed. */
const CANDIDATES_PER_HIT = 3;

interface Search {
  app: string;
  scope: string;
  query: string;
  limit: number;
  /** So that the chunks of one large source do not crowd out every other. */
  perSource: number;
  /** The table of the passages' sources, and which of its columns a hit carries. */
  sources: Statement;
  columns: Statement;
}

interface Passage {
  id: string;
  source: string;
  text: string;
}

export type Hit<Source> = Ranked & Passage & Source & { author?: string };

export async function search<Source>(
  { db, bus }: ServiceContext,
  { app, scope, query, limit, perSource, sources, columns }: Search,
): Promise<{ mode: SearchMode; hits: Hit<Source>[] }> {
  const outline = await outlineOf(db, scope);
  if (outline.passages === 0) return { mode: 'keyword', hits: [] };
  const question = questionOf(clean(cut(query, MAX_QUERY_CHARS)), { app, ...outline }, new Date());
  const atLeast = (count: number): number => Math.max(count, limit * CANDIDATES_PER_HIT);

  const [allMatches, vectors] = await Promise.all([
    postingsFor(db, scope, question).then((postings) => matchesOf(question, postings, outline)),
    bus
      .ask('vectors.nearest', { scope, query: question.topic, limit: CLOSE_VECTORS }, VECTOR_DEADLINE_MS)
      .catch(() => null),
  ]);
  const mode = vectors?.close ? 'hybrid' : 'keyword';
  const close = vectors?.close ?? [];
  const matches = firstOf(allMatches, atLeast(MATCHES), perSource);

  const places = await placesAround(db, [...new Set([...matches, ...close].map(({ id }) => id))]);
  const finalists = firstOf(rank(question, matches, close, places), atLeast(FINALISTS), perSource);
  if (finalists.length === 0) return { mode, hits: [] };

  const rows = await db.all<Passage & Source>(sql`
    select id, source, text, ${columns} from memory_passages join ${sources} using (source)
    where id in ${list(finalists.map(({ id }) => id))} and scope = ${scope}`);
  const read = new Map(rows.map((row) => [row.id, row]));
  const hits = byWording(
    question,
    finalists.flatMap((ranked): Hit<Source>[] => {
      const row = read.get(ranked.id);
      return row ? [{ ...row, ...ranked }] : [];
    }),
  );
  if (!vectors?.reranks) return { mode, hits: finished(hits) };

  const texts = hits.slice(0, FINALISTS).map(({ author, text }) => (author ? `${author}: ${text}` : text));
  const logOdds = await bus
    .ask('passages.rerank', { query: question.text, texts, withinMs: RERANK_MS }, VECTOR_DEADLINE_MS)
    .catch(() => []);
  return { mode, hits: finished(byReranker(hits, logOdds)) };
}

async function postingsFor(db: Sql, scope: string, question: Question): Promise<Posting[]> {
  const terms = question.words.flatMap((word) => word.terms);
  const postings = await postingsOf(db, scope, [...terms, question.verbatim]);
  const term = terms.at(-1);
  if (!question.asksWhatWasSaid || !term) return postings;
  return [...postings, ...(await postingsDuring(db, scope, question.periods, term, MATCHES))];
}

function firstOf<Item extends { id: string }>(items: Item[], count: number, perSource: number): Item[] {
  const taken: Item[] = [];
  const counts = new Map<string, number>();
  for (const item of items) {
    const source = sourcePartOf(item.id);
    counts.set(source, (counts.get(source) ?? 0) + 1);
    if (Number(counts.get(source)) <= perSource && taken.push(item) === count) break;
  }
  return taken;
}
