// Adds passages' postings to a scope's buckets, and removes them. Each begins by locking the scope's row, so they take turns.
import { inBatches, list, type Sql, type Statement, sql } from '@recado/platform';
import {
  type Analysis,
  type BucketRow,
  blockOf,
  keeping,
  NUMBERS_PER_BLOCK,
  numbersUsedBy,
  rowsFor,
} from './buckets.ts';
import { insertInBulk } from './bulk.ts';

const ROWS_PER_STATEMENT = 2_000;

/** Returns the number of the first passage. The others follow it. */
export async function addPostings(tx: Sql, scope: string, analyses: Analysis[]): Promise<number> {
  const count = analyses.length;
  const used = numbersUsedBy(analyses);
  await tx.insert('memory_scopes', [{ scope, nextNumber: used, passages: count }], {
    key: 'scope',
    set: sql`next_number = memory_scopes.next_number + ${used}, passages = memory_scopes.passages + ${count}`,
  });
  const { nextNumber } = await tx.one<{ nextNumber: number }>(
    sql`select next_number from memory_scopes where scope = ${scope}`,
  );
  await append(tx, scope, rowsFor(analyses, nextNumber - used));
  return nextNumber - used;
}

/** For passages whose own rows are deleted already. */
export async function removePostings(tx: Sql, scope: string, passages: { number: number }[]): Promise<void> {
  await uncount(tx, scope, passages.length);
  for (const block of new Set(passages.map(({ number }) => blockOf(number)))) await prune(tx, scope, block);
}

export async function uncount(tx: Sql, scope: string, count: number): Promise<void> {
  await tx.run(sql`update memory_scopes set passages = passages - ${count} where scope = ${scope}`);
  await tx.run(sql`delete from memory_scopes where scope = ${scope} and passages = 0`);
}

/** Leaves in a block only the postings of passages that still exist. The caller has locked the scope. */
export async function prune(tx: Sql, scope: string, block: number): Promise<void> {
  const all = Array.from({ length: NUMBERS_PER_BLOCK }, (_, offset) => block * NUMBERS_PER_BLOCK + offset);
  const ofBlock = sql`memory_buckets where scope = ${scope} and block = ${block}`;
  const [present, rows] = await Promise.all([
    tx.all<{ number: number }>(sql`select number from memory_passages where ${numbered(tx, scope, all)}`),
    tx.all<BucketRow>(sql`select bucket, block, entries from ${ofBlock}`),
  ]);
  const numbers = new Set(present.map(({ number }) => number));
  const changed = rows.flatMap((row) => {
    const entries = keeping(numbers, row);
    return entries === row.entries ? [] : { ...row, entries };
  });
  for (const group of inBatches(changed, ROWS_PER_STATEMENT))
    await tx.run(sql`delete from ${ofBlock} and bucket in ${list(group.map(({ bucket }) => bucket))}`);
  await append(
    tx,
    scope,
    changed.filter(({ entries }) => entries !== ''),
  );
}

/** The condition that a passage has one of these numbers. */
export const numbered = (db: Sql, scope: string, numbers: number[]): Statement =>
  sql`scope = ${scope} and number ${db.dialect === 'mysql' ? sql`in (${numbers})` : sql`= any(${numbers})`}`;

function append(tx: Sql, scope: string, rows: BucketRow[]): Promise<void> {
  const onConflict =
    tx.dialect === 'mysql'
      ? sql`on duplicate key update`
      : sql`on conflict (scope, bucket, block) do update set`;
  return insertInBulk(
    tx,
    'memory_buckets',
    rows.map((row) => ({ scope, ...row })),
    sql`${onConflict} entries = concat(memory_buckets.entries, excluded.entries)`,
  );
}
