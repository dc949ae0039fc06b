// What a search reads. Every statement stays within one scope's part of an index.
import { list, type Sql, type Statement, sql } from '@recado/platform';
import type { Period } from '@recado/text';
import { numbered } from '../index/filing.ts';
import { NUMBERS_PER_BLOCK, type Posting } from '../index/shelves.ts';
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
    blocks: Math.ceil((rows[0]?.nextNumber ?? 0) / NUMBERS_PER_BLOCK),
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

/** Where these passages are, and the first passage of each event near the first few of them. Some come twice. */
export async function placesOf(
  db: Sql,
  scope: string,
  passages: Posting['passage'][],
  few: number,
): Promise<Placed[]> {
  if (passages.length === 0) return [];
  function conditionsFor(some: Posting['passage'][]): Statement[] {
    const numbers = some.filter((passage) => typeof passage === 'number');
    const ids = some.filter((passage) => typeof passage === 'string');
    return [
      ...(numbers.length > 0 ? [numbered(db, scope, numbers)] : []),
      ...(ids.length > 0 ? [sql`id in ${list(ids)}`] : []),
    ];
  }
  const place = sql`select p.id, p.number, p.asking, p.parent, p.seq, p.author, p.term_count, p.written_at`;
  const own = conditionsFor(passages).map(
    (condition) => sql`${place} from memory_passages p where ${condition}`,
  );
  const near = conditionsFor(passages.slice(0, few)).map(
    (condition) => sql`
      ${place} from (select parent, seq from memory_passages where ${condition}) as hit cross join (${DISTANCES}) as near
      join memory_passages p on p.parent = hit.parent and p.part = 0 and p.seq = hit.seq + near.distance`,
  );
  return db.all(sql.join([...own, ...near], ' union all '));
}
