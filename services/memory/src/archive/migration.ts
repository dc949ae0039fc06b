// `agent_memories` may be there already, made and still written by other software. Adopting it only widens it.
import { columnTypes, createTable, type Migrations, type Sql, sql } from '@recado/platform';
import { claimRows } from './rows.ts';

interface Column {
  name: string;
  /** The type, as it is written in a column definition. */
  type: string;
  /** An insert must give it a value. */
  isRequired: boolean | number;
}

const ID_COLUMNS = ['app_name', 'user_id', 'session_id'];
const INDEXES = { recado_owner: 'owner', recado_age: 'app_name, created_at' };

export const rowMigrations: Migrations = {
  async '0000-rows'(db) {
    const { key, id, text, serial } = columnTypes(db);
    const columns = {
      id: `${serial} primary key`,
      app_name: `${id} not null`,
      user_id: `${id} not null`,
      session_id: `${id} not null`,
      content: `${text} not null`,
      text_content: text,
      event_count: 'int default 0',
      created_at: `${db.dialect === 'mysql' ? 'datetime(6)' : 'timestamptz'} default current_timestamp(6)`,
      // The user's key. A row of other software has none until it is claimed.
      owner: key,
      // The id of the fact that the row came from, which orders a session's rows.
      fact_id: key,
    };
    const definitions = Object.entries(columns).map(([name, type]) => `${name} ${type}`);
    const found = await readColumns(db);
    if (found.length === 0) await createTable(db, 'agent_memories', definitions.join(', '));
    else await adopt(db, found, columns);
    await addIndexes(db);
    await claimRows(db);

    await createTable(
      db,
      'memory_imports',
      `session ${key} primary key,
      owner ${key} not null,
      app ${id} not null,
      session_id ${id} not null,
      head ${text} not null, -- JSON: the state and the time of the last update
      fact_id ${key} not null,
      imported_at bigint not null`,
      { by_owner: 'owner', by_age: 'app, imported_at' },
    );
  },
};

async function adopt(db: Sql, found: Column[], ours: Record<string, string>): Promise<void> {
  const named = (name: string): Column | undefined => found.find((column) => column.name === name);
  const lacking = ['id', ...ID_COLUMNS, 'content'].filter((name) => !named(name));
  if (lacking.length > 0) refuse(`it has no column ${lacking.join(', ')}`);
  if (!/int/.test(named('id')?.type ?? '') || named('id')?.isRequired)
    refuse('its id is not a self-numbering integer');
  if (!/time|date/.test(named('created_at')?.type ?? 'time')) refuse('its created_at is not a time');
  if (named('owner') && !named('fact_id')) refuse('Recado needs the column name "owner". Rename yours');
  const unique = await uniqueIndexOnSessions(db);
  if (unique)
    refuse(
      `its unique index ${unique} allows a session one row, and Recado adds one at each finish. Drop it`,
    );

  const { id, text } = columnTypes(db);
  const widened = found.flatMap(({ name, type, isRequired }) => {
    const column = sql.id(name);
    const wider = ID_COLUMNS.includes(name)
      ? id
      : name === 'content' || name === 'text_content'
        ? text
        : undefined;
    if (wider && db.dialect === 'postgres') return type === 'text' ? [] : sql`alter ${column} type text`;
    if (wider) return sql`modify ${column} ${sql.raw(wider)} ${sql.raw(isRequired ? 'not null' : '')}`;
    if (name in ours || !isRequired) return [];
    // Recado has no value for a column of theirs.
    return db.dialect === 'postgres'
      ? sql`alter ${column} drop not null`
      : sql`modify ${column} ${sql.raw(type)} null`;
  });
  const added = Object.entries(ours).flatMap(([name, type]) =>
    named(name) ? [] : sql.raw(`add ${name} ${type}`),
  );
  const changes = [...widened, ...added];
  if (changes.length > 0) await db.run(sql`alter table agent_memories ${sql.join(changes)}`);
}

function refuse(reason: string): never {
  throw new Error(`the table agent_memories cannot be adopted, and was not changed: ${reason}.`);
}

function readColumns(db: Sql): Promise<Column[]> {
  if (db.dialect === 'mysql') {
    return db.all(sql`
      select lower(column_name) as name, column_type as type,
        is_nullable = 'NO' and column_default is null and extra = '' as is_required
      from information_schema.columns where table_schema = database() and table_name = 'agent_memories'`);
  }
  return db.all(sql`
    select attname as name, format_type(atttypid, atttypmod) as type,
      attnotnull and not atthasdef and attidentity = '' as is_required
    from pg_attribute where attrelid = to_regclass('agent_memories') and attnum > 0 and not attisdropped`);
}

/** By name, each with its columns. */
function readIndexes(db: Sql): Promise<{ name: string; columns: string; isUnique: boolean | number }[]> {
  if (db.dialect === 'mysql') {
    return db.all(sql`
      select index_name as name, lower(group_concat(coalesce(column_name, '?'))) as columns, max(non_unique) = 0 as is_unique
      from information_schema.statistics where table_schema = database() and table_name = 'agent_memories'
      group by index_name`);
  }
  return db.all(sql`
    select indexrelid::regclass::text as name, string_agg(attname, ',') as columns, indisunique as is_unique
    from pg_index join pg_attribute on attrelid = indrelid and attnum = any(indkey)
    where indrelid = to_regclass('agent_memories') group by indexrelid, indisunique`);
}

async function uniqueIndexOnSessions(db: Sql): Promise<string | undefined> {
  const onIdsAlone = (columns: string): boolean =>
    columns.split(',').every((name) => ID_COLUMNS.includes(name));
  return (await readIndexes(db)).find(({ columns, isUnique }) => isUnique && onIdsAlone(columns))?.name;
}

async function addIndexes(db: Sql): Promise<void> {
  const present = (await readIndexes(db)).map(({ name }) => name);
  for (const [suffix, columns] of Object.entries(INDEXES)) {
    const name = `agent_memories_${suffix}`;
    if (!present.includes(name)) await db.run(sql.raw(`create index ${name} on agent_memories (${columns})`));
  }
}
