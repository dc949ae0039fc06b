import { columnTypes, createTable, type Migrations, sql, type Table } from '../src/index.ts';

export const migrations: Migrations = {
  async '0001-bookmarks'(db) {
    const { key, id, text } = columnTypes(db);
    const columns = `key ${key} primary key, owner ${key} not null, session ${key} not null,
      app ${id} not null, url ${text} not null, saved_at bigint not null`;
    const indexes = { by_owner: 'owner', by_session: 'session', by_age: 'app, saved_at' };
    await createTable(db, 'ingest_bookmarks', columns, indexes);
  },
};

export const bookmarks: Table = {
  name: 'ingest_bookmarks',
  belongsTo: 'session',
  expiry: { age: 'saved_at' },
  export: { as: 'bookmarks', columns: sql`url, saved_at`, orderBy: sql`saved_at` },
};
