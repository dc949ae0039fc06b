// What a search reads. Every statement stays within one scope's part of an index.
import { list, type Sql, sql } from '@recado/platform';
import type { Period } from '@recado/text';
import { numbered } from '../index/filing.ts';
import { PASSAGES_PER_BLOCK, type Posting } from '../index/shelves.ts';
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
  /** False while the scope has passages that an earlier release indexed. */
  isAllFiled: boolean;
}

export async function outlineOf(db: Sql, scope: string): Promise<Outline> {
  const rows = await db.all<
    ScopeSize & { author: string; nextNumber: number | null; filed: number | null }
  >(sql`
    select author, passages, terms, next_number, filed from memory_tallies left join memory_scopes using (scope)
    where scope = ${scope}`);
  const total = (count: keyof ScopeSize): number => rows.reduce((sum, row) => sum + row[count], 0);
  return {
    passages: total('passages'),
    terms: total('terms'),
    authors: rows.map(({ author }) => author),
    blocks: Math.ceil((rows[0]?.nextNumber ?? 0) / PASSAGES_PER_BLOCK),
    isAllFiled: rows[0]?.filed === total('passages'),
  };
}

export async function rowsOf(db: Sql, scope: string, probes: Probe[]): Promise<Row[][]> {
  const reads = probes.map(({ shelves, holding, below, limit }, index) => {
    const holds = holding.map((text) => sql`position(${text} in entries) > 0`);
    return sql`(
      select ${sql.lit(index)} as probe, block, entries from memory_shelves
      where scope = ${scope} and shelf in ${list(shelves)} and block < ${below} and (${sql.join(holds, ' or ')})
      order by block desc, shelf desc limit ${limit})`;
  });
  const rows = await db.all<Row & { probe: number }>(sql.join(reads, ' union all '));
  return probes.map((_, index) => rows.filter(({ probe }) => probe === index));
}

/** The latest passages of these periods, as if each had a word. */
export async function postingsDuring(
  db: Sql,
  scope: string,
  periods: Period[],
  limit: number,
): Promise<Posting[]> {
  const during = periods.map(({ from, to }) => sql`(written_at >= ${from} and written_at < ${to})`);
  const rows = await db.all<Pick<Placed, 'id' | 'number' | 'writtenAt'> & { part: number }>(sql`
    select id, number, part, written_at from memory_passages
    where scope = ${scope} and (${sql.join(during, ' or ')})
    order by written_at desc, id limit ${sql.lit(limit)}`);
  return rows.map(({ id, number, ...rest }) => ({
    ...rest,
    passage: number ?? id,
    frequency: 1,
    termCount: 1,
  }));
}

/** Where these passages are, and the first passage of each event near them. Each is given by its number or its id. */
export async function placesAround(
  db: Sql,
  scope: string,
  passages: Posting['passage'][],
): Promise<Placed[]> {
  const numbers = passages.filter((passage) => typeof passage === 'number');
  const ids = passages.filter((passage) => typeof passage === 'string');
  const conditions = [
    ...(numbers.length > 0 ? [numbered(db, scope, numbers)] : []),
    ...(ids.length > 0 ? [sql`id in ${list(ids)}`] : []),
  ];
  if (conditions.length === 0) return [];
  const hits = conditions.map(
    (condition) => sql`select id, parent, seq from memory_passages where ${condition}`,
  );
  const columns = sql`p.id, p.number, p.asking, p.parent, p.seq, p.author, p.term_count, p.written_at`;
  const places = await db.all<Placed>(sql`
    with hit as (${sql.join(hits, ' union all ')})
    select ${columns} from hit join memory_passages p on p.id = hit.id
    union all
    select ${columns} from hit cross join (${DISTANCES}) as near
    join memory_passages p on p.parent = hit.parent and p.part = 0 and p.seq = hit.seq + near.distance`);
  return [...new Map(places.map((place) => [place.id, place])).values()];
}
