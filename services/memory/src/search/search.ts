// A search has three stages: `match` by keywords beside the nearest vectors, `rank` in the conversation, and `wording`.
import type { Answer, SearchMode } from '@recado/contracts';
import { type Asker, list, type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import { clean } from '@recado/text';
import type { Posting } from '../index/buckets.ts';
import { sourcePartOf } from '../index/keywords.ts';
import { fewAtOnce } from './few-at-once.ts';
import { lookUp } from './lookup.ts';
import { bestMatches, type Matches, scoreMatches, sourceOf } from './match.ts';
import { withGreeted } from './names.ts';
import { parseQuestion, type Question } from './question.ts';
import { type Placed, type Ranked, rank } from './rank.ts';
import { type Outline, postingsDuring, readBuckets, readOutline, readPlaces } from './reads.ts';
import { byReranker, byWording, finished } from './wording.ts';

const VECTOR_DEADLINE_MS = 2_000;
const RERANK_MS = 1_500;
/** How many passages each stage hands to the next, at least. */
const MATCHES = 60;
const LATEST_OF_A_TIME = 100;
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
  /** Postings of these terms that are not in the index. */
  extraPostings?(terms: string[]): Promise<(Posting & { term: string })[]>;
}

interface Passage {
  id: string;
  source: string;
  text: string;
}

export type Hit<Source> = Ranked & Passage & Source & { author?: string };

export async function search<Source>(
  { db, bus }: ServiceContext,
  { app, scope, query, limit, perSource, sources, columns, extraPostings }: Search,
  asker: Asker,
): Promise<{ mode: SearchMode; hits: Hit<Source>[] }> {
  const outline = await readOutline(db, scope);
  if (outline.passages === 0) return { mode: 'keyword', hits: [] };
  const asked = parseQuestion(clean(query), { app, ...outline }, new Date());
  const atLeast = (count: number): number => Math.max(count, limit * CANDIDATES_PER_HIT);

  async function byKeywords(): Promise<{ question: Question; matches: Matches; places: Placed[] }> {
    asker.throwIfGone();
    const { question, matches } = await match(db, scope, outline, asked, extraPostings);
    asker.throwIfGone();
    const best = takeFirst(bestMatches(matches), atLeast(MATCHES), perSource, sourceOf).map(
      ({ passage }) => passage,
    );
    return { question, matches, places: await readPlaces(db, scope, best, atLeast(FINALISTS)) };
  }

  async function byVectors(): Promise<Answer<'vectors.nearest'> & { places: Placed[] }> {
    const nearest = await bus
      .ask('vectors.nearest', { app, scope, query: asked.topic, limit: CLOSE_VECTORS }, VECTOR_DEADLINE_MS)
      .catch(() => ({ close: null, reranks: false }));
    const closest = nearest.close?.map(({ id }) => id) ?? [];
    return { ...nearest, places: await readPlaces(db, scope, closest, FINALISTS / 2) };
  }

  const [{ question, matches, places }, vectors] = await Promise.all([
    fewAtOnce(scope, byKeywords),
    byVectors(),
  ]);
  asker.throwIfGone();
  const mode = vectors.close ? 'hybrid' : 'keyword';
  const distinct = new Map([...places, ...vectors.places].map((place) => [place.id, place]));
  const ranked = rank(question, matches, vectors.close ?? [], [...distinct.values()]);
  const finalists = takeFirst(ranked, atLeast(FINALISTS), perSource, ({ id }) => sourcePartOf(id));
  if (finalists.length === 0) return { mode, hits: [] };

  const rows = await db.all<Passage & Source>(sql`
    select id, source, text, ${columns} from memory_passages join ${sources} using (source)
    where id in ${list(finalists.map(({ id }) => id))} and scope = ${scope}`);
  const read = new Map(rows.map((row) => [row.id, row]));
  const hits = byWording(
    question,
    finalists.flatMap((finalist): Hit<Source>[] => {
      const row = read.get(finalist.id);
      return row ? [{ ...row, ...finalist }] : [];
    }),
  );
  if (!vectors.reranks) return { mode, hits: finished(hits) };

  asker.throwIfGone();
  const texts = hits.slice(0, FINALISTS).map(({ author, text }) => (author ? `${author}: ${text}` : text));
  const logOdds = await bus
    .ask('passages.rerank', { query: question.text, texts, withinMs: RERANK_MS }, VECTOR_DEADLINE_MS)
    .catch(() => []);
  return { mode, hits: finished(byReranker(hits, logOdds)) };
}

/** Also returns the question, updated with the words that the index shows to be authors' names. */
async function match(
  db: Sql,
  scope: string,
  outline: Outline,
  asked: Question,
  extraPostings: Search['extraPostings'],
): Promise<{ question: Question; matches: Matches }> {
  const words = [...asked.words, { text: asked.verbatim, terms: [asked.verbatim], weight: 0 }];
  const terms = words.flatMap((word) => word.terms);
  const [indexed, during, extra] = await Promise.all([
    lookUp((probes) => readBuckets(db, scope, probes), words, outline.blocks),
    asked.asksWhatWasSaid ? postingsDuring(db, scope, asked.periods, LATEST_OF_A_TIME) : [],
    extraPostings?.(terms) ?? [],
  ]);
  const found = indexed.map((some, index) => ({
    ...some,
    exact: some.exact.concat(
      extra.filter(({ term }) => words[index]?.terms.includes(term)),
      index === asked.words.length - 1 ? during : [],
    ),
  }));
  const verbatim = found.pop()?.exact ?? [];
  const question = withGreeted(asked, found, outline.authors);
  return { question, matches: scoreMatches(question, found, verbatim, outline) };
}

/** The first `count` items, with at most `perSource` of any one source. */
function takeFirst<Item>(
  items: Iterable<Item>,
  count: number,
  perSource: number,
  sourceOf: (item: Item) => unknown,
): Item[] {
  const taken: Item[] = [];
  const counts = new Map<unknown, number>();
  for (const item of items) {
    const source = sourceOf(item);
    const before = counts.get(source) ?? 0;
    if (before >= perSource) continue;
    counts.set(source, before + 1);
    taken.push(item);
    if (taken.length === count) break;
  }
  return taken;
}
