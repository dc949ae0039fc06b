// `memory_postings` is the index that release 0.1 writes and reads: a row for each posting. It answers for a passage
// until that is on the shelves, and is then left for a copy of that release that may still be running.
import { inBatches, list, type Sql, sql } from '@recado/platform';
import type { Posting } from './shelves.ts';

const PASSAGES_PER_DELETE = 10;
const MAX_POSTINGS = 30_000;

/** Of the passages that are not filed yet. */
export async function oldPostingsOf(
  db: Sql,
  scope: string,
  terms: string[],
): Promise<(Posting & { term: string })[]> {
  const limit = sql.lit(Math.ceil(MAX_POSTINGS / terms.length));
  const reads = terms.map(
    (term) => sql`(
      select term, passage, frequency, old.term_count, part, old.written_at
      from memory_postings old join memory_passages on id = passage
      where old.scope = ${scope} and term = ${term} and number is null order by passage limit ${limit})`,
  );
  return db.all(sql.join(reads, ' union all '));
}

/** `terms` is what a passage is filed under there, and is empty in one that never was. */
export async function removeOldPostings(
  tx: Sql,
  scope: string,
  passages: { id: string; terms: string }[],
): Promise<void> {
  for (const group of inBatches(
    passages.filter(({ terms }) => terms !== ''),
    PASSAGES_PER_DELETE,
  )) {
    const ids = list(group.map(({ id }) => id));
    const terms = list([...new Set(group.flatMap(({ terms }) => terms.split(' ')))]);
    await tx.run(
      sql`delete from memory_postings where scope = ${scope} and term in ${terms} and passage in ${ids}`,
    );
  }
}
