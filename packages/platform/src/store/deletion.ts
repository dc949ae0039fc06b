// Deleting a user's or a session's rows, as their tables declare it.
import { type Sql, type Statement, sql } from '../database/sql.ts';
import { holdsUserData, isDeletable, isOwnedBy, type SessionTable, type Table } from './tables.ts';

export async function eraseOwner(tx: Sql, tables: Table[], owner: string): Promise<void> {
  for (const table of tables.filter(holdsUserData)) {
    if ('parent' in table) continue;
    await table.beforeErasure?.(tx);
    const name = sql.id(table.name);
    const erasure = table.onErasure ? sql`update ${name} set ${table.onErasure}` : sql`delete from ${name}`;
    await tx.write(sql`${erasure} where ${isOwnedBy(table, owner)}`);
  }
}

export async function deleteSessionRows(
  tx: Sql,
  tables: Table[],
  session: string,
  cause: 'deleted' | 'expired',
): Promise<void> {
  for (const table of tables) {
    if (table.belongsTo !== 'session' || table.parent) continue;
    const instead = cause === 'deleted' ? table.onDelete : undefined;
    const [name, isIn] = [sql.id(table.name), isInSession(table, session)];
    if (!instead) await tx.write(sql`delete from ${name} where ${isIn} and ${isDeletable(table)}`);
    else if (instead !== 'keep')
      await tx.write(sql`update ${name} set ${instead.set()} where ${isIn} and (${instead.where})`);
  }
}

const isInSession = (table: SessionTable, session: string): Statement =>
  sql`${sql.id(table.session ?? 'session')} = ${session}`;
