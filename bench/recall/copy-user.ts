// Fills the databases with other users by copying one user's rows, which is many times quicker than importing them.
import { keyOf } from '@recado/contracts';
import { type Database, sql } from '@recado/platform';
import { snakeCase } from '@recado/platform/database/sql';

/** The columns that hold keys. A copy gets its own by replacing their first characters. */
const KEYS = ['id', 'source', 'passage', 'parent', 'owner', 'scope'];
const PREFIX_CHARS = 8;

export async function copyUser(
  db: Database,
  tables: Record<string, 'owner' | 'scope'>,
  user: string,
  copies: number,
): Promise<void> {
  for (const [name, userColumn] of Object.entries(tables)) {
    const table = sql.id(name);
    const rows = sql`${table} where ${sql.id(userColumn)} = ${user}`;
    const sample = await db.first<object>(sql`select * from ${rows} limit 1`);
    const columns = Object.keys(sample ?? {}).map(snakeCase);
    for (let copy = 0; copy < copies; copy++) {
      const prefix = sql.lit(keyOf(copy).slice(0, PREFIX_CHARS));
      const values = columns.map((column) =>
        KEYS.includes(column)
          ? sql`concat(${prefix}, substr(${sql.id(column)}, ${sql.lit(PREFIX_CHARS + 1)}))`
          : sql.id(column),
      );
      await db.run(sql`insert into ${table} select ${sql.join(values)} from ${rows}`);
    }
  }
}
