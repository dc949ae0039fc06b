import { addColumns, columnTypes, createTable, type Migrations, type Sql, sql } from '@recado/platform';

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
      in_graph boolean not null default false, -- whether an HNSW index holds it
      embedding vector not null,
      rejections int not null default 0,
      due_at bigint -- when to ask for a real vector again
      `,
      { by_scope: 'scope, space, fallback, in_graph', by_owner: 'owner', by_due_time: 'due_at' },
    );
    await createTable(
      db,
      'embedding_tallies',
      `scope ${key} not null,
      space ${text} not null,
      reals int not null,
      fallbacks int not null,
      in_graph int not null,
      primary key (scope, space)`,
    );
    await createCountTrigger(db, 'insert', { new: 1 });
    await createCountTrigger(db, 'update', { new: 1, old: -1 });
    await createCountTrigger(db, 'delete', { old: -1 });
  },

  /** A fallback vector is nearly all zeros. Postgres soon gives up on a real one, which it cannot make smaller. */
  async '0002-compressed-vectors'(db) {
    await db.run(sql`alter table embedding_vectors alter embedding set storage extended`);
  },

  /** Null in the rows of earlier releases. */
  '0003-apps': (db) => addColumns(db, 'embedding_vectors', { app: columnTypes(db).id }),
};

/** A trigger keeps the counts, so that no writer can forget to. `signs` is the weight of the old and of the new rows. */
async function createCountTrigger(db: Sql, operation: string, signs: Record<string, number>): Promise<void> {
  const name = `embedding_tally_${operation}`;
  const changes = Object.entries(signs)
    .map(([side, sign]) => `select scope, space, fallback, in_graph, ${sign} as sign from ${side}_rows`)
    .join(' union all ');
  await db.run(
    sql.raw(`
      create function ${name}() returns trigger language plpgsql as $$ begin
        insert into embedding_tallies as tally
        select * from (
          select scope, space, sum(sign * (not fallback)::int) as reals,
            sum(sign * fallback::int) as fallbacks, sum(sign * in_graph::int) as in_graph
          from (${changes}) as changes group by scope, space
        ) as net where (reals, fallbacks, in_graph) <> (0, 0, 0) order by scope, space
        on conflict (scope, space) do update set
          reals = tally.reals + excluded.reals,
          fallbacks = tally.fallbacks + excluded.fallbacks,
          in_graph = tally.in_graph + excluded.in_graph;
        delete from embedding_tallies
        where reals = 0 and fallbacks = 0 and scope = any(array(select distinct scope from (${changes}) as changes));
        return null;
      end $$`),
  );
  const tables = Object.keys(signs).map((side) => `${side} table as ${side}_rows`);
  await db.run(
    sql.raw(`
      create trigger ${name} after ${operation} on embedding_vectors referencing ${tables.join(' ')}
      for each statement execute function ${name}()`),
  );
}
