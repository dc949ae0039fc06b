import { inBatches, type Sql, type Statement, sql } from '@recado/platform';
import { snakeCase } from '@recado/platform/database/sql';

const ROWS_PER_STATEMENT = 2_000;

/**
 * Inserts rows that are bound as one value, since a statement with a value for each field takes longer to build and
 * read than to run. Their text must be clean. `onConflict` ends the statement, in its dialect.
 */
export async function insertInBulk(
  tx: Sql,
  table: string,
  rows: Record<string, string | number | null>[],
  onConflict: Statement = sql``,
): Promise<void> {
  const fields = Object.keys(rows[0] ?? {});
  const columns = sql.join(fields.map((field) => sql.id(snakeCase(field))));
  for (const group of inBatches(rows, ROWS_PER_STATEMENT)) {
    const values =
      tx.dialect === 'mysql'
        ? sql`values ${group.map((row) => fields.map((field) => row[field]))} as excluded`
        : sql`select ${columns} from jsonb_populate_recordset(null::${sql.id(table)}, ${recordsOf(group)}::text::jsonb)`;
    await tx.write(sql`insert into ${sql.id(table)} (${columns}) ${values} ${onConflict}`);
  }

  function recordsOf(group: typeof rows): string {
    const names = fields.map(snakeCase);
    return JSON.stringify(
      group.map((row) => Object.fromEntries(fields.map((field, at) => [names[at], row[field]]))),
    );
  }
}
