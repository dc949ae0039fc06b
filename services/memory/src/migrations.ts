import { columnTypes, createTable, type Migrations } from '@recado/platform';

export const migrations: Migrations = {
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
};
