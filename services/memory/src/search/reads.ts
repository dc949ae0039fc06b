// What a search reads. Every statement stays within one scope's part of an index.
import { list, type Sql, type Statement, sql } from '@recado/platform';
import type { Period } from '@recado/text';
import { NUMBERS_PER_BLOCK, type Posting } from '../index/buckets.ts';
import { numbered } from '../index/postings.ts';
import type { Probe, Row } from './lookup.ts';
import type { ScopeSize } from './match.ts';
import type { Placed } from './rank.ts';
import { NEIGHBOUR_SHARES } from './weights.ts';

/** Joined on equality, since MySQL would read a whole session to find a range of it. */
const DISTANCES = sql.raw(
  [...NEIGHBOUR_SHARES.keys()].map((distance) => `select ${distance} as distance`).join(' union all '),
);

export interface Outline extends ScopeSize {
  authors: string[];
  blocks: number;
}

export async function readOutline(db: Sql, scope: string): Promise<Outline> {
  const rows = await db.all<ScopeSize & { author: string; nextNumber: number | null }>(sql`
    select author, memory_tallies.passages, terms, next_number from memory_tallies left join memory_scopes using (scope)
    where scope = ${scope}`);
  const total = (count: keyof ScopeSize): number => rows.reduce((sum, row) => sum + row[count], 0);
  return {
    passages: total('passages'),
    terms: total('terms'),
    authors: rows.map(({ author }) => author),
    blocks: Math.ceil((rows[0]?.nextNumber ?? 0) / NUMBERS_PER_BLOCK),
  };
}

export async function readBuckets(db: Sql, scope: string, probes: Probe[]): Promise<Row[][]> {
  const reads = probes.map(({ buckets, holding, below, limit }, index) => {
    const holds = holding.map((text) => sql`position(${text} in entries) > 0`);
    return sql`(
      select ${sql.lit(index)} as probe, block, entries from memory_buckets
      where scope = ${scope} and bucket in ${list(buckets)} and block < ${below} and (${sql.join(holds, ' or ')})
      order by block desc, bucket desc limit ${limit})`;
  });
  const rows = await db.all<Row & { probe: number }>(sql.join(reads, ' union all '));
  return probes.map((_, index) => rows.filter(({ probe }) => probe === index));
}

/** The latest passages of these periods, as postings, so that they can be ranked like matches of a word. */
export function postingsDuring(db: Sql, scope: string, periods: Period[], limit: number): Promise<Posting[]> {
  const during = periods.map(({ from, to }) => sql`(written_at >= ${from} and written_at < ${to})`);
  return db.all(sql`
    select number as passage, part, written_at, 1 as frequency, 1 as term_count from memory_passages
    where scope = ${scope} and (${sql.join(during, ' or ')})
    order by written_at desc, id limit ${sql.lit(limit)}`);
}

/** Where the passages of these numbers or ids are, and the first passage of each event near the first few of them. Some come twice. */
export async function readPlaces(
  db: Sql,
  scope: string,
  passages: number[] | string[],
  few: number,
): Promise<Placed[]> {
  if (passages.length === 0) return [];
  const isAmong = (some: unknown[]): Statement =>
    typeof some[0] === 'number' ? numbered(db, scope, some as number[]) : sql`id in ${list(some)}`;
  const place = sql`select p.id, p.number, p.asking, p.parent, p.seq, p.author, p.term_count, p.written_at`;
  return db.all(sql`
    ${place} from memory_passages p where ${isAmong(passages)}
    union all
    ${place} from (select parent, seq from memory_passages where ${isAmong(passages.slice(0, few))}) as hit
    cross join (${DISTANCES}) as near
    join memory_passages p on p.parent = hit.parent and p.part = 0 and p.seq = hit.seq + near.distance`);
}
