// Puts passages on a scope's shelves, and takes them off. Each begins by locking the scope's row, so they take turns.
import { inBatches, list, type Sql, type Statement, sql } from '@recado/platform';
import { insertInBulk } from './bulk.ts';
import {
  blockOf,
  type Filing,
  keeping,
  NUMBERS_PER_BLOCK,
  numbersUsedBy,
  rowsFor,
  type ShelfRow,
} from './shelves.ts';

const ROWS_PER_STATEMENT = 2_000;

/** Returns the number of the first passage. The others follow it. */
export async function file(tx: Sql, scope: string, filings: Filing[]): Promise<number> {
  const [count, used] = [filings.length, numbersUsedBy(filings)];
  await tx.insert('memory_scopes', [{ scope, nextNumber: used, filed: count }], {
    key: 'scope',
    set: sql`next_number = memory_scopes.next_number + ${used}, filed = memory_scopes.filed + ${count}`,
  });
  const { nextNumber } = await tx.one<{ nextNumber: number }>(
    sql`select next_number from memory_scopes where scope = ${scope}`,
  );
  await append(tx, scope, rowsFor(filings, nextNumber - used));
  return nextNumber - used;
}

/** For passages whose own rows are deleted already. */
export async function unfile(tx: Sql, scope: string, numbers: number[]): Promise<void> {
  if (numbers.length === 0) return;
  await uncount(tx, scope, numbers.length);
  for (const block of new Set(numbers.map(blockOf))) await prune(tx, scope, block);
}

export async function uncount(tx: Sql, scope: string, count: number): Promise<void> {
  await tx.run(sql`update memory_scopes set filed = filed - ${count} where scope = ${scope}`);
  await tx.run(sql`delete from memory_scopes where scope = ${scope} and filed = 0`);
}

/** Leaves in a block only the postings of passages that still exist. The caller has locked the scope. */
export async function prune(tx: Sql, scope: string, block: number): Promise<void> {
  const all = Array.from({ length: NUMBERS_PER_BLOCK }, (_, offset) => block * NUMBERS_PER_BLOCK + offset);
  const ofBlock = sql`memory_shelves where scope = ${scope} and block = ${block}`;
  const [present, rows] = await Promise.all([
    tx.all<{ number: number }>(sql`select number from memory_passages where ${numbered(tx, scope, all)}`),
    tx.all<ShelfRow>(sql`select shelf, block, entries from ${ofBlock}`),
  ]);
  const numbers = new Set(present.map(({ number }) => number));
  const changed = rows.flatMap((row) => {
    const entries = keeping(numbers, row);
    return entries === row.entries ? [] : { ...row, entries };
  });
  for (const group of inBatches(changed, ROWS_PER_STATEMENT))
    await tx.run(sql`delete from ${ofBlock} and shelf in ${list(group.map(({ shelf }) => shelf))}`);
  await append(
    tx,
    scope,
    changed.filter(({ entries }) => entries !== ''),
  );
}

/** The condition that a passage has one of these numbers. */
export const numbered = (db: Sql, scope: string, numbers: number[]): Statement =>
  sql`scope = ${scope} and number ${db.dialect === 'mysql' ? sql`in (${numbers})` : sql`= any(${numbers})`}`;

function append(tx: Sql, scope: string, rows: ShelfRow[]): Promise<void> {
  const onConflict =
    tx.dialect === 'mysql'
      ? sql`on duplicate key update`
      : sql`on conflict (scope, shelf, block) do update set`;
  return insertInBulk(
    tx,
    'memory_shelves',
    rows.map((row) => ({ scope, ...row })),
    sql`${onConflict} entries = concat(memory_shelves.entries, excluded.entries)`,
  );
}
