// A service's part of a user's export: a list for each table that declares one.
import { ownerOf } from '@recado/contracts';
import { inBatches } from '../batch.ts';
import { list, type Statement, sql } from '../database/sql.ts';
import { holdsUserData, isOwnedBy } from '../store/tables.ts';
import type { OperationHandlers, Runtime } from '../work/definition.ts';

const ROWS_PER_PAGE = 100;

export function exportOperations({
  db,
  store,
  tables,
}: Runtime): OperationHandlers<'listExport' | 'readExport'> {
  const lists = tables.filter(holdsUserData).flatMap((table) => {
    if (typeof table.export === 'string') return [];
    const key = sql.id(table.key ?? 'key');
    const { orderBy = key } = table.export;
    const select = (columns: Statement, owner: string, which: Statement): Statement => sql`
      select ${columns} from ${sql.id(table.name)} where ${isOwnedBy(table, owner)} and (${which}) order by ${orderBy}`;
    return { ...table.export, table: table.name, key, select };
  });

  return {
    async listExport(user) {
      const owner = ownerOf(user);
      await store.requireGeneration(owner);
      const listing = lists.map(
        async ({ table, as, key, select, where = sql`true`, pageSize = ROWS_PER_PAGE }) => {
          const rows = await db.all<{ id: unknown }>(select(sql`${key} as id`, owner.key, where));
          const keys = rows.map(({ id }) => String(id));
          return { table, as, pages: inBatches(keys, pageSize) };
        },
      );
      return Promise.all(listing);
    },

    async readExport({ table, keys, ...user }) {
      const owner = ownerOf(user);
      await store.requireGeneration(owner);
      const exported = lists.find((one) => one.table === table);
      if (!exported) throw new Error(`This copy does not export ${table}`);
      const { select, columns, key, toItem = (row: unknown) => row } = exported;
      const rows = await db.all<never>(select(columns, owner.key, sql`${key} in ${list(keys)}`));
      return rows.map((row) => toItem(row)).filter((item) => item !== undefined);
    },
  };
}
