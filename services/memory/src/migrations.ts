import {
  addColumns,
  columnsOf,
  columnTypes,
  createTable,
  type Migrations,
  type Sql,
  sql,
} from '@recado/platform';
import { rowMigrations } from './archive/migration.ts';
import { journal } from './profile/journal.ts';
import { finishUpgrade } from './upgrade.ts';

export const migrations: Migrations = {
  ...rowMigrations,

  async '0001-archive-and-index'(db) {
    const { key, id, text } = columnTypes(db);
    // A passage's source is an event or a document.
    await createTable(
      db,
      'memory_events',
      `source ${key} primary key,
      owner ${key} not null,
      session_id ${id} not null,
      seq int not null,
      event_id ${text} not null,
      author ${text} not null,
      content ${text} not null`,
      { by_session: 'owner, session_id, seq' },
    );
    await createTable(
      db,
      'memory_documents',
      `source ${key} primary key, owner ${key} not null, doc_id ${id} not null, title ${text} not null`,
      { by_owner: 'owner' },
    );
    await createTable(
      db,
      'memory_passages',
      `id ${key} primary key,
      scope ${key} not null,
      owner ${key} not null,
      source ${key} not null,
      part int not null, -- which of its source's passages it is, from 0
      parent ${key} not null, -- the key of its session or document
      seq int not null, -- its source's place in the parent
      author ${id} not null,
      written_at bigint not null,
      term_count int not null,
      terms ${text} not null, -- what its postings are filed under, for removing them
      text ${text} not null`,
      {
        by_scope: 'scope, written_at',
        by_source: 'owner, source',
        // It has all that ranking reads of a neighbour, whose row with its text need then not be fetched.
        by_place: 'parent, part, seq, author, term_count, written_at',
      },
    );
    await createTable(
      db,
      'memory_tallies',
      `scope ${key} not null,
      author ${id} not null,
      passages int not null,
      terms bigint not null,
      primary key (scope, author)`,
    );
    await createTable(
      db,
      'memory_postings',
      `scope ${key} not null,
      term ${id} not null,
      passage ${key} not null,
      frequency int not null,
      term_count int not null, -- this and the time are the passage's, repeated here to spare a join
      written_at bigint not null,
      primary key (scope, term, passage)`,
    );
  },

  async '0002-shelves'(db) {
    const { key, id, text } = columnTypes(db);
    await createTable(
      db,
      'memory_scopes',
      `scope ${key} primary key,
      next_number int not null,
      filed int not null -- how many passages its shelves hold
      `,
    );
    await createTable(
      db,
      'memory_shelves',
      `scope ${key} not null,
      shelf ${id} not null,
      block int not null,
      entries ${text} ${db.dialect === 'mysql' ? 'collate utf8mb4_bin' : ''} not null,
      primary key (scope, shelf, block)`,
      { by_block: 'scope, block' },
    );
    // Every search would otherwise unpack the rows of its commonest words, and every write pack them again.
    if (db.dialect === 'postgres')
      await db.run(sql`alter table memory_shelves alter entries set storage external`);
    // A passage's number in the keyword index, and whether it has a question. Both are null until it is indexed.
    await addColumns(db, 'memory_passages', { number: 'int', asking: 'int' });
    if (!(await hasIndexByNumber(db)))
      await db.run(sql`create index memory_passages_by_number on memory_passages (number, scope)`);
    // The row of `agent_memories` that has the event's attachments, if its content here is without them.
    await addColumns(db, 'memory_events', { row_id: 'bigint' });
  },

  '0003-profiles': (db) => journal.create(db),
  // The platform now does the work of these two migrations' tables.
  '0002-restores': async () => {},
  '0003-profile-restores': async () => {},

  async '0004-buckets'(db) {
    const has = async (table: string, column: string): Promise<boolean> =>
      (await columnsOf(db, table)).includes(column);
    if (await has('memory_shelves', 'shelf'))
      await db.run(sql`alter table memory_shelves rename column shelf to bucket`);
    if (await has('memory_shelves', 'bucket'))
      await db.run(sql`alter table memory_shelves rename to memory_buckets`);
    if (await has('memory_scopes', 'filed'))
      await db.run(sql`alter table memory_scopes rename column filed to passages`);
    if (await has('memory_passages', 'terms')) await db.run(sql`alter table memory_passages drop terms`);
  },

  '0005-backfill': finishUpgrade,

  async '0006-drop-unused'(db) {
    await db.run(sql`drop table if exists memory_postings, memory_restores, memory_profile_restores`);
  },

  '0007-time-zones': (db) => addColumns(db, 'memory_events', { time_zone: 'varchar(64)' }),

  async '0008-document-apps'(db) {
    await addColumns(db, 'memory_documents', { app_key: columnTypes(db).key }, ['app_key']);
    await db.run(sql`
      update memory_documents
      set app_key = (select scope from memory_passages where memory_passages.owner = memory_documents.owner limit 1)`);
  },
};

/** Only in MySQL can a failed migration have left the index behind. */
async function hasIndexByNumber(db: Sql): Promise<boolean> {
  const index = sql`show index from memory_passages where key_name = 'memory_passages_by_number'`;
  return db.dialect === 'mysql' && (await db.first(index)) !== undefined;
}
