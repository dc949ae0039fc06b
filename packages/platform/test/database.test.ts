import { provision } from '@recado/infra';
import { hasServers, sharedServers, unique } from '@recado/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openMysql } from '../src/database/mysql.ts';
import { openPostgres } from '../src/database/postgres.ts';
import { migrate } from '../src/database/schema.ts';
import { columnTypes, createTable, sql } from '../src/index.ts';
import { platformMigrations } from '../src/store/migrations.ts';
import { readProblemHistory, saveProblem } from '../src/store/problem-history.ts';

describe.skipIf(!hasServers).each([
  ['Postgres', openPostgres, 'AGENT_DATABASE_URL'],
  ['MySQL', openMysql, 'MEMORY_DATABASE_URL'],
])('on %s', (_name, open, setting) => {
  const copies = [];
  let migrationRuns = 0;
  const ids = async () => (await copies[0].all(sql`select id from things order by id`)).map(({ id }) => id);

  beforeAll(async () => {
    const url = (await provision(sharedServers(), unique('test')))[setting];
    copies.push(open(url), open(url), open(url));
    async function create(db) {
      migrationRuns++;
      await createTable(db, 'things', `id ${columnTypes(db).id} primary key`);
    }
    await Promise.all(copies.map((db) => migrate(db, 'agent', { create })));
  });
  afterAll(() => Promise.all(copies.map((db) => db.close())));

  test('copies that start together migrate once', () => {
    expect(migrationRuns).toBe(1);
  });

  test('a problem is saved, ended, and dropped once its cause has come ten more times', async () => {
    const [db] = copies;
    await platformMigrations('memory')['problems-0001'](db);
    const until = Date.now();
    const first = { cause: 'c', kind: 'queue', detail: 'Stuck', since: 0, until, isOver: false };
    await saveProblem(db, 'memory', first);
    expect(await readProblemHistory(db, 'memory')).toEqual([first]);
    for (let since = 0; since <= 10; since++)
      await saveProblem(db, 'memory', { ...first, since, until: until + since, isOver: true });
    const kept = await readProblemHistory(db, 'memory');
    expect([kept.length, kept.at(-1)]).toEqual([10, { ...first, since: 1, until: until + 1, isOver: true }]);
  });

  test('ids that differ in case, accent or a trailing space are different ids', async () => {
    await copies[0].insert(
      'things',
      ['Ana', 'ana', 'ana ', 'anã'].map((id) => ({ id })),
    );
    expect(await ids()).toEqual(['Ana', 'ana', 'ana ', 'anã']);
    await copies[0].run(sql`delete from things`);
  });

  test.each([
    ['the commit', async () => {}],
    ['a later read', (tx) => tx.all(sql`select 1`)],
  ])('a write that fails before %s gives its own error, and nothing is kept', async (_when, next) => {
    const transaction = copies[0].transaction(async (tx) => {
      for (const id of ['a', 'a', 'b']) await tx.insert('things', [{ id }]);
      await next(tx);
    });
    await expect(transaction).rejects.toThrow(/duplicate/i);
    expect(await ids()).toEqual([]);
  });

  test('a rollback that travels behind a failing write leaves no connection in its transaction', async () => {
    const transaction = copies[1].transaction(async (tx) => {
      for (const id of ['a', 'a']) await tx.insert('things', [{ id }]);
      throw new Error('no');
    });
    await expect(transaction).rejects.toThrow();
    expect(await copies[1].all(sql`select id from things`)).toEqual([]);
  });

  test('a statement runs again after it failed, and after its table gained a column', async () => {
    const db = copies[2];
    const read = () => db.transaction((tx) => tx.all(sql`select * from later where id = ${1}`));
    await expect(read()).rejects.toThrow(/later/);
    await db.run(sql`create table later (id int)`);
    await db.insert('later', [{ id: 1 }]);
    expect([await read(), await read()]).toEqual([[{ id: 1 }], [{ id: 1 }]]);

    await db.run(sql`alter table later add new_column bigint default 7`);
    expect(await read().catch(read)).toEqual([{ id: 1, newColumn: 7 }]);
  });

  test('work that goes on after its transaction has failed writes nothing', async () => {
    const stray = [];
    const transaction = copies[0].transaction(async (tx) => {
      const lateWrites = async () => {
        for (const id of ['a', 'b', 'c']) await tx.run(sql`insert into things values (${id})`);
      };
      stray.push(lateWrites().catch((error) => error));
      throw new Error('no');
    });
    await expect(transaction).rejects.toThrow('no');
    expect(await stray[0]).toBeInstanceOf(Error);
    expect(await ids()).toEqual([]);
  });
});
