import { type Database, type Sql, sql } from '@recado/platform';
import { readCatalogue, type Table } from './catalogue.ts';

const BATCH_BYTES = 4 * 2 ** 20;

/** In one transaction, so that a move which fails leaves nothing behind. Jobs stay: the sweep makes them again. */
export async function copyDatabase(source: Sql, target: Database): Promise<{ tables: number; rows: number }> {
  const { before, tables, after } = await readCatalogue(source);
  return target.transaction(async (tx) => {
    await tx.run(sql`set local idle_in_transaction_session_timeout = 0`);
    const taken = await tx.first<{ name: string }>(sql`
      select name from unnest(${tables.map(({ name }) => name)}::text[]) as name where to_regclass(name) is not null`);
    if (taken)
      throw new Error(`The database in --to is not empty: it has ${taken.name}. Move into a new one.`);

    for (const text of [...before, ...tables.map(({ creation }) => creation)]) await tx.run(sql.raw(text));
    let rows = 0;
    for (const table of tables) rows += await copyRows(source, tx, table);
    for (const text of [...after, ...tables.map(({ name }) => `analyze ${name}`)])
      await tx.run(sql.raw(text));
    return { tables: tables.length, rows };
  });
}

/** Each row travels as the text that Postgres writes for it, which every type reads back exactly. */
async function copyRows(source: Sql, target: Sql, { name, columns }: Table): Promise<number> {
  const table = sql.raw(name);
  const names = sql.raw(columns);
  const sizes = await source.all<Size>(
    sql`select ctid::text as place, octet_length(whole::text) as bytes from ${table} as whole`,
  );
  let copied = 0;
  for (const places of batchesOf(sizes)) {
    const rows = await source.all<{ text: string }>(
      sql`select whole::text as text from ${table} as whole where ctid = any(${places}::text[]::tid[])`,
    );
    copied += await target.run(sql`
      insert into ${table} (${names}) select ${names} from unnest(${rows.map(({ text }) => text)}::${table}[])`);
  }
  return copied;
}

interface Size {
  place: string;
  bytes: number;
}

function* batchesOf(sizes: Size[]): Generator<string[]> {
  let batch: string[] = [];
  let total: number = 0;
  for (const { place, bytes } of sizes) {
    batch.push(place);
    total += bytes;
    if (total < BATCH_BYTES) continue;
    yield batch;
    [batch, total] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
