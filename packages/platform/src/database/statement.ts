import tag, { empty, join, raw, type Sql } from 'sql-template-tag';

export type Statement = Sql;

/** A value in the template is bound, and never becomes SQL. A statement in it is spliced in. */
export const sql = Object.assign(
  (text: TemplateStringsArray, ...values: unknown[]): Statement => tag(text, ...values),
  {
    raw,
    /** The name of a table, a column or an index. */
    id: (name: string): Statement => raw(`"${name.replaceAll('"', '""')}"`),
    /** For where a bound value will not do: a limit in MySQL, or the condition of a partial index. Never for users' text. */
    lit: (value: string | number): Statement =>
      raw(typeof value === 'number' ? `${value}` : `'${value.replaceAll("'", "''")}'`),
    join: (parts: readonly unknown[], separator = ', '): Statement =>
      parts.length > 0 ? join(parts, separator) : empty,
  },
);

/** The values for `in (...)`. There must be at least one. */
export const list = (values: readonly unknown[]): Statement => sql`(${sql.join(values)})`;
