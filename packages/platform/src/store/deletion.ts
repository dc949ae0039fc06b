// Deleting a user's, a session's or an app's rows, as their tables declare it.
import { appKey } from '@recado/contracts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import {
  appColumnOf,
  holdsUserData,
  isDeletable,
  isOwnedBy,
  type SessionTable,
  type Table,
} from './tables.ts';

export async function deleteOwnerRows(tx: Sql, tables: Table[], owner: string): Promise<void> {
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
    const name = sql.id(table.name);
    const isIn = isInSession(table, session);
    if (!instead) await tx.write(sql`delete from ${name} where ${isIn} and ${isDeletable(table)}`);
    else if (instead !== 'keep')
      await tx.write(sql`update ${name} set ${instead.set()} where ${isIn} and (${instead.where})`);
  }
}

const isInSession = (table: SessionTable, session: string): Statement =>
  sql`${sql.id(table.session ?? 'session')} = ${session}`;

/** Some of the owners who have rows in the app. It is empty only if there are none. */
export async function findOwnersIn(db: Sql, tables: Table[], app: string, limit: number): Promise<string[]> {
  for (const table of tables) {
    const column = appColumnOf(table);
    const owner = ownerColumnOf(table);
    if (!column || !owner) continue;
    if (holdsUserData(table)) await table.beforeErasure?.(db);
    const rows = await db.all<{ owner: string }>(sql`
      select distinct ${owner} as owner from ${sql.id(table.name)}
      where ${isInApp(db, column, app)} and ${owner} <> ${appKey(app)} limit ${sql.lit(limit)}`);
    if (rows.length > 0) return rows.map(({ owner }) => owner);
  }
  return [];
}

/** Deletes what is left of an app once its owners are erased, and says whether any row still had its name. */
export async function deleteAppRows(tx: Sql, tables: Table[], app: string): Promise<boolean> {
  // The app owns its knowledge index and its facts about no user. Its generation stays 0, for a later app of this name.
  await deleteOwnerRows(tx, tables, appKey(app));
  let count = 0;
  for (const table of tables) {
    const column = appColumnOf(table);
    const owner = ownerColumnOf(table);
    const isOwnerless = owner ? sql`${owner} is null` : sql`true`;
    if (column)
      count += await tx.run(
        sql`delete from ${sql.id(table.name)} where ${isInApp(tx, column, app)} and ${isOwnerless}`,
      );
    await table.onAppDeletion?.(tx, app);
  }
  return count > 0;
}

function ownerColumnOf(table: Table): Statement | undefined {
  const column = table.owner ?? (holdsUserData(table) && 'owner');
  return column ? sql.id(column) : undefined;
}

/** An adopted table in MySQL may ignore case and accents, and would then match another app's rows too. */
function isInApp({ dialect }: Sql, column: string, app: string): Statement {
  const matches = sql`${sql.id(column)} = ${app}`;
  if (dialect === 'postgres') return matches;
  return sql`${matches} and convert(${sql.id(column)} using utf8mb4) collate utf8mb4_0900_bin = ${app}`;
}
