// What a search reads. Every statement stays within one scope's part of an index.
import { list, type Sql, sql } from '@recado/platform';
import type { Period } from '@recado/text';
import type { Posting, ScopeSize } from './match.ts';
import type { Placed } from './rank.ts';
import { NEIGHBOUR_SHARES } from './weights.ts';

/** Joined on equality, since MySQL would read a whole session to find a range of it. */
const DISTANCES = sql.raw(
  [...NEIGHBOUR_SHARES.keys()].map((distance) => `select ${distance} as distance`).join(' union all '),
);

export async function outlineOf(db: Sql, scope: string): Promise<ScopeSize & { authors: string[] }> {
  const rows = await db.all<ScopeSize & { author: string }>(
    sql`select author, passages, terms from memory_tallies where scope = ${scope}`,
  );
  const total = (count: keyof ScopeSize): number => rows.reduce((sum, row) => sum + row[count], 0);
  return { passages: total('passages'), terms: total('terms'), authors: rows.map(({ author }) => author) };
}

export function postingsOf(db: Sql, scope: string, terms: string[]): Promise<Posting[]> {
  return db.all(sql`
    select term, passage, frequency, term_count, written_at from memory_postings
    where scope = ${scope} and term in ${list(terms)}`);
}

/** The latest passages of these periods, as if each had the term. */
export function postingsDuring(
  db: Sql,
  scope: string,
  periods: Period[],
  term: string,
  limit: number,
): Promise<Posting[]> {
  const during = periods.map(({ from, to }) => sql`(written_at >= ${from} and written_at < ${to})`);
  return db.all(sql`
    select ${term} as term, id as passage, 1 as frequency, 1 as term_count, written_at from memory_passages
    where scope = ${scope} and (${sql.join(during, ' or ')})
    order by written_at desc, id limit ${sql.lit(limit)}`);
}

/** Where these passages are, and the first passage of each event near them. */
export async function placesAround(db: Sql, ids: string[]): Promise<Placed[]> {
  if (ids.length === 0) return [];
  const columns = sql`p.id, p.parent, p.seq, p.author, p.term_count, p.written_at`;
  const places = await db.all<Placed>(sql`
    select ${columns} from memory_passages p where id in ${list(ids)}
    union all
    select ${columns} from memory_passages hit cross join (${DISTANCES}) as near
    join memory_passages p on p.parent = hit.parent and p.part = 0 and p.seq = hit.seq + near.distance
    where hit.id in ${list(ids)}`);
  return [...new Map(places.map((place) => [place.id, place])).values()];
}
