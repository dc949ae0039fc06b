import { columnTypes, createTable, type Migrations, sql } from '@recado/platform';

export const migrations: Migrations = {
  async '0001-vectors'(db) {
    const { key, text } = columnTypes(db);
    await db.run(sql`create extension if not exists vector`);
    await createTable(
      db,
      'embedding_vectors',
      `passage ${key} primary key,
      scope ${key} not null,
      owner ${key} not null,
      text ${text} not null,
      space ${text} not null, -- model/dimensions: only like is compared with like
      fallback boolean not null,
      embedding vector not null,
      rejections int not null default 0,
      due_at bigint -- when to ask for a real vector again
      `,
      { by_scope: 'scope, space, fallback', by_owner: 'owner', by_due_time: 'due_at' },
    );
  },
};
