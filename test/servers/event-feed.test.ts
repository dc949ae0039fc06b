// The feed's cursor, where transactions overlap. Each pool stands for a copy of ingest.
import { findPgBouncer, PASSWORD, pgBouncer, vectorDatabase } from '@recado/infra';
import { sharedServers, unique } from '@recado/testing';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { copyDatabase } from '../../packages/cli/src/move/copy.ts';
import { EmbeddedPostgres } from '../../packages/platform/src/database/pglite.ts';
import { openPostgres } from '../../packages/platform/src/database/postgres.ts';
import { migrate } from '../../packages/platform/src/database/schema.ts';
import { Apps, sql } from '../../packages/platform/src/index.ts';
import { platformMigrations } from '../../packages/platform/src/store/migrations.ts';
import { readPage, recordEvent } from '../../services/ingest/src/events/index.ts';
import { migrations } from '../../services/ingest/src/migrations.ts';
import { useScratch } from './scratch.ts';

const { postgres } = sharedServers();
const name = unique('test');
const direct = await vectorDatabase(postgres, name);
const pooler = await useScratch()(pgBouncer(await findPgBouncer(), { port: postgres }, { [name]: PASSWORD }));

const prepare = (db) => migrate(db, 'ingest', { ...platformMigrations('ingest'), ...migrations });

const recordIn = (tx, app, user) =>
  recordEvent(Object.assign(tx, { publish: async () => {} }), {
    ...{ type: 'user.opted_out', about: { app, user, generation: 0 }, identity: [], data: { via: 'api' } },
  });
const record = (db, app, user) => db.transaction((tx) => recordIn(tx, app, user));

/** Each call gives the users of the events that have come since the last. */
function reader(app, limit = 100) {
  let after: Awaited<ReturnType<typeof readPage>>['next'] | undefined;
  return async (db) => {
    const page = await readPage(db, new Apps({}), { app, after, limit });
    after = page.next;
    return page.events.map(({ data }) => data.userId);
  };
}

/** Resolves once `work` has run, with a function that ends its transaction. */
const leaveOpen = (db, work) =>
  new Promise((hasRun, fail) => {
    const ended = db
      .transaction(async (tx) => {
        await work(tx);
        await tx.one(sql`select 1`);
        const how = await new Promise((end) => hasRun((how) => Promise.all([end(how), ended])));
        if (how === 'rollback') throw new Error('rolled back');
      })
      .catch(fail);
  });

describe.each([
  ['on Postgres', direct],
  ['behind PgBouncer', direct.replace(`:${postgres}/`, `:${pooler.port}/`)],
])('%s', async (_, url) => {
  const [one, other] = [openPostgres(url), openPostgres(url)];
  afterAll(() => Promise.all([one.close(), other.close()]));
  await prepare(one);

  test('an event that commits late is not skipped, and its open transaction holds back no other', async () => {
    const app = unique('app');
    const read = reader(app);
    const end = await leaveOpen(one, (tx) => recordIn(tx, app, 'late'));
    await record(other, app, 'early');
    expect([await read(other), await read(one)]).toEqual([['early'], []]);
    await end('commit');
    expect([await read(other), await read(one)]).toEqual([['late'], []]);
  });

  test('a slow erasure holds back no other event, and if it fails its own event is read', async () => {
    const app = unique('app');
    const read = reader(app);
    for (const user of ['erased', 'other']) await record(one, app, user);
    const end = await leaveOpen(one, (tx) =>
      tx.run(sql`delete from ingest_events where app = ${app} and data like '%erased%'`),
    );
    expect(await read(other)).toEqual(['other']);
    await end('rollback');
    expect(await read(other)).toEqual(['erased']);
  });

  test('readers on both copies get every event once and in one order, while many commit at once', async () => {
    const app = unique('app');
    const users = Array.from({ length: 300 }, (_, at) => `user-${at}`);
    let isWriting = true;
    const reading = [one, other, one, other].map(async (db, at) => {
      const [read, seen] = [reader(app, 7 + 10 * at), []];
      for (let isDone = false; !isDone; ) {
        const wasWriting = isWriting;
        const page = await read(db);
        seen.push(...page);
        isDone = !wasWriting && page.length === 0;
      }
      return seen;
    });
    await Promise.all(
      [0, 1, 2, 3, 4, 5].map(async (writer) => {
        for (const user of users.filter((_, at) => at % 6 === writer))
          await (writer % 2 ? one : other).transaction(async (tx) => {
            await recordIn(tx, app, user);
            await tx.run(sql`select pg_sleep(${writer * 0.003})`);
          });
      }),
    );
    isWriting = false;
    const [first, ...others] = await Promise.all(reading);
    expect(first.toSorted()).toEqual(users.toSorted());
    expect(others).toEqual([first, first, first]);
  });

  test('after a restore from a backup, a cursor from before it misses no new event', async () => {
    const app = unique('app');
    const read = reader(app);
    await record(one, app, 'lost');
    await read(one);
    for (const table of ['ingest_events', 'ingest_feeds'])
      await one.run(sql`delete from ${sql.id(table)} where app = ${app}`);
    await record(one, app, 'new');
    expect(await read(other)).toEqual(['new']);
  });
});

test('a cursor goes on after a move from the embedded database', async () => {
  const embedded = await EmbeddedPostgres.inMemory();
  const [source, target] = [
    embedded.database(),
    openPostgres(await vectorDatabase(postgres, unique('test'))),
  ];
  onTestFinished(() => Promise.all([embedded.close(), target.close()]));
  await prepare(source);
  const read = reader('shop', 2);
  for (const user of ['a', 'b', 'numbered']) await record(source, 'shop', user);
  expect(await read(source)).toEqual(['a', 'b']);
  await record(source, 'shop', 'unnumbered');

  await copyDatabase(source, target);
  await record(target, 'shop', 'new');
  expect([await read(target), await read(target)]).toEqual([['numbered', 'unnumbered'], ['new']]);
});
