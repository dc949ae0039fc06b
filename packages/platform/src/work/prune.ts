import type { Sql } from '../database/sql.ts';
import type { Statement } from '../database/statement.ts';
import { sql } from '../database/statement.ts';
import { firstIdAt } from '../store/envelopes.ts';
import { pendingReceipts } from '../store/outbox.ts';
import { isDeletable, tableOf } from '../store/tables.ts';
import type { Runtime } from './definition.ts';

/**
 * Deletes what is kept for replay and older than this time. Dead letters stay until they are dealt with. A fact
 * leaves its outbox before it leaves its inbox, so no replay can bring one that its receiver has forgotten.
 */
export async function prune(
  { service, db, tables }: Pick<Runtime, 'service' | 'db' | 'tables'>,
  before: number,
): Promise<void> {
  const outbox = tableOf(service, 'outbox');
  const isReceived = sql`not exists (select 1 from ${pendingReceipts(service)} and fact = ${outbox}.id)`;
  await deleteInPages(db, outbox, 'id', sql`id < ${firstIdAt(before)} and ${isReceived}`);
  await deleteInPages(db, tableOf(service, 'inbox'), 'id', sql`state = 'done' and closed_at < ${before}`);
  for (const table of tables) {
    if (!table.prune) continue;
    const { age, afterMs, where = sql`true` } = table.prune;
    const isOld = sql`${sql.id(age)} < ${afterMs ? Date.now() - afterMs : before}`;
    const which = sql`${isOld} and (${where}) and ${isDeletable(table)}`;
    await deleteInPages(db, sql.id(table.name), table.key ?? 'key', which);
  }
}

async function deleteInPages(db: Sql, table: Statement, key: string, which: Statement): Promise<void> {
  const page = sql`select * from (select ${sql.id(key)} from ${table} where ${which} limit 1000) as page`;
  while (await db.run(sql`delete from ${table} where ${sql.id(key)} in (${page})`));
}
