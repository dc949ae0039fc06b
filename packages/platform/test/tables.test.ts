// What follows from one migration and one declaration, and what a service does about subscribers and later releases.
import { sessionKey, userKey } from '@recado/contracts';
import { unique, until } from '@recado/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { localTransport } from '../src/bus/local.ts';
import { EmbeddedPostgres } from '../src/database/pglite.ts';
import { migrate } from '../src/database/schema.ts';
import { Apps, createLog, DEFAULT_TIMING, Stack, sql, startService } from '../src/index.ts';
import { embeddedQueues } from '../src/work/queues/pglite.ts';
import { bookmarks, migrations } from './bookmarks.ts';

const stack = new Stack();
let start: (definition: object) => ReturnType<typeof startService>;
let ingest: Awaited<ReturnType<typeof startService>>;

beforeAll(async () => {
  const postgres = await EmbeddedPostgres.inMemory();
  stack.defer(() => postgres.close());
  const resources = {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    apps: new Apps({ brief: { retentionDays: 1 } }),
    concurrency: 1,
    timing: { ...DEFAULT_TIMING, sweepMs: 100, graceMs: 100 },
    log: createLog('silent'),
  };
  start = async (definition) => {
    const plain = { migrations: {}, tables: [], behaviour: () => ({ facts: {}, queries: {} }) };
    const service = await startService(
      { ...plain, ...definition },
      { ...resources, db: postgres.database() },
    );
    stack.defer(service.stop);
    return service;
  };
  ingest = await start({
    name: 'ingest',
    migrations,
    tables: [bookmarks],
  });
});
afterAll(() => stack.stop());

const newIds = (app = 'shop') => ({ app, user: unique('user'), session: unique('session') });

function save(ids, url, savedAt = Date.now()) {
  const row = { key: url, owner: userKey(ids), session: sessionKey(ids), app: ids.app, url, savedAt };
  return ingest.db.insert('ingest_bookmarks', [row]);
}

async function exported({ app, user }) {
  const ref = { app, user, generation: await ingest.store.generationOf(userKey({ app, user })) };
  const [{ table, as, pages }] = await ingest.bus.ask('ingest.listExport', ref);
  expect(as).toBe('bookmarks');
  const rows = await Promise.all(
    pages.map((keys) => ingest.bus.ask('ingest.readExport', { ...ref, table, keys })),
  );
  return rows.flat().map(({ url }) => url);
}

test("a user's rows are exported in order and in pages, and nobody else's", async () => {
  const ids = newIds();
  const urls = Array.from({ length: 120 }, (_, at) => `page-${at}`);
  for (const [at, url] of urls.entries()) await save(ids, url, at);
  await save(newIds(), 'other');
  expect(await exported(ids)).toEqual(urls);
});

test('deleting a session takes its rows, and erasing the user takes the rest', async () => {
  const [first, other] = [newIds(), newIds()];
  await Promise.all([
    save(first, 'first'),
    save({ ...first, session: 'second' }, 'second'),
    save(other, 'kept'),
  ]);

  await ingest.store.transaction((tx) => ingest.store.deleteSession(tx, sessionKey(first)));
  expect(await exported(first)).toEqual(['second']);
  await ingest.store.writeAsNext(userKey(first), async () => {});
  expect([await exported(first), await exported(other)]).toEqual([[], ['kept']]);
});

test('old rows expire, in the apps that have a retention', async () => {
  const [brief, lasting] = [newIds('brief'), newIds()];
  await Promise.all([save(lasting, 'old and kept', 1), save(brief, 'new'), save(brief, 'old', 1)]);
  await expect.poll(() => exported(brief), { timeout: 30_000 }).toEqual(['new']);
  expect(await exported(lasting)).toEqual(['old and kept']);
});

test('a subscriber that has never run holds nothing back, and gets its facts when it first starts', async () => {
  const input = { kind: 'finish', ...newIds(), generation: 0, seq: 1 };
  await ingest.store.transaction((tx) => tx.publish('input.accepted', input));
  await until('nothing waits', async () => (await ingest.workload()).backlog === 0);

  const received = [];
  const facts = { 'input.accepted': { run: async ({ data }) => void received.push(data) } };
  await start({ name: 'agent', behaviour: () => ({ facts, queries: {} }) });
  await expect.poll(() => received, { timeout: 30_000 }).toEqual([input]);
});

test('a service that is new to facts which are already published fills itself, and says so meanwhile', async () => {
  const change = { app: 'shop', docId: 'returns', generation: 0, document: { text: 'Within 30 days.' } };
  await ingest.store.transaction((tx) => tx.publish('document.changed', change));
  // As if memory had not been among the subscribers then.
  await ingest.db.run(sql`delete from ingest_unreceived where receiver = 'memory'`);

  const seen = { received: [], mayEnd: false };
  const run = ({ data }) => seen.received.push(data) && until('it may end', () => seen.mayEnd);
  const memory = await start({
    name: 'memory',
    behaviour: () => ({ facts: { 'document.changed': { run } }, queries: {} }),
  });
  await until('it is replayed', () => seen.received.length > 0);
  expect((await memory.workload()).problems).toMatchObject([
    { detail: expect.stringContaining('being rebuilt from ingest') },
  ]);

  seen.mayEnd = true;
  await expect.poll(memory.workload, { timeout: 30_000 }).toMatchObject({ backlog: 0, problems: [] });
  expect(seen.received).toEqual([change]);
});

test('only the declared service may publish a fact', async () => {
  const publishing = ingest.store.transaction((tx) =>
    tx.publish('summary.due', { ...newIds(), generation: 0 }),
  );
  await expect(publishing).rejects.toThrow('may not publish summary.due');
});

test('a database of a later release is refused, and left as it is', async () => {
  const ran = [];
  const up = (name) => ({ [name]: async () => void ran.push(name) });
  await migrate(ingest.db, 'embedding', { ...up('0001'), ...up('0002-later') });
  await expect(migrate(ingest.db, 'embedding', { ...up('0001'), ...up('0002-other') })).rejects.toThrow(
    /later release.*"0002-later"/,
  );
  expect(ran).toEqual(['0001', '0002-later']);
});
