import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EmbeddedPostgres } from '../src/database/pglite.ts';
import { sql } from '../src/index.ts';

test('a database that a crash left half made is made again, and a whole one is kept', async () => {
  const parent = mkdtempSync(join(tmpdir(), 'recado-test-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const folder = join(parent, 'postgres');
  mkdirSync(folder);
  writeFileSync(join(folder, 'PG_VERSION'), '');
  writeFileSync(`${folder}.unfinished`, '');

  const first = await EmbeddedPostgres.open(folder);
  expect(existsSync(`${folder}.unfinished`)).toBe(false);
  await first.pglite.exec('create table kept as select 1 as one');
  await first.close();

  const second = await EmbeddedPostgres.open(folder);
  expect((await second.pglite.query('select one from kept')).rows).toEqual([{ one: 1 }]);
  await second.close();
});

test('a statement is prepared once, and outlasts a failure and a change to its table', async () => {
  const postgres = await EmbeddedPostgres.inMemory();
  const db = postgres.database();
  const add = (tx, id) => tx.run(sql`insert into notes (id) values (${id})`);
  const read = () => db.all(sql`select * from notes where id > ${0} order by id`);
  await db.run(sql`create table notes (id int primary key)`);

  await add(db, 1);
  await expect(db.transaction((tx) => Promise.all([2, 1, 3].map((id) => add(tx, id))))).rejects.toMatchObject(
    {
      code: '23505',
    },
  );
  await add(db, 4);
  expect(await read()).toEqual([{ id: 1 }, { id: 4 }]);
  const prepared = sql`select generic_plans + custom_plans as runs from pg_prepared_statements where statement like 'insert%'`;
  expect(await db.all(prepared)).toEqual([{ runs: 4 }]);

  await db.run(sql`alter table notes add note text default 'é'`);
  expect((await read())[0]).toEqual({ id: 1, note: 'é' });

  await postgres.close();
  await expect(read()).rejects.toThrow('PGlite is closed');
});
