// Copies of a service that share an outages table, under a clock that the test moves.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { keyOf } from '@recado/contracts';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { EmbeddedPostgres } from '../src/database/pglite.ts';
import { createLog, Outage, Stack, sql } from '../src/index.ts';
import { platformMigrations } from '../src/store/migrations.ts';
import { readProblemHistory } from '../src/store/problem-history.ts';
import { Outages } from '../src/work/outages.ts';

const stack = new Stack();
let db: ReturnType<EmbeddedPostgres['database']>;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  stack.defer(() => rmSync(folder, { recursive: true }));
  const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
  stack.defer(() => postgres.close());
  db = postgres.database();
  for (const migrate of Object.values(platformMigrations('agent'))) await db.transaction(migrate);
});
afterAll(() => stack.stop());
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(async () => {
  vi.useRealTimers();
  for (const table of ['agent_outages', 'agent_lanes', 'agent_problems'])
    await db.run(sql`delete from ${sql.id(table)}`);
});

const newCopy = () => new Outages('agent', db, createLog('silent'), 500);
const passSeconds = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
const details = async (copy) => (await copy.problems()).map(({ detail }) => detail);
const rest = ({ waitsFor }) =>
  db.insert('agent_lanes', [{ id: 'lane', owner: 'owner', waitsFor: waitsFor.join(' ') }]);

const LIMITED = Object.assign(new Error('429'), { diagnosis: { retryAfterMs: 20_000, isRateLimit: true } });
const REFUSED = Object.assign(new Error('401'), { diagnosis: 'broken' });

/** Gives `answered`, or what was thrown. */
function ask(copy, { key = 'a', size = 0, waitedMs, error } = {}) {
  const model = { kind: 'model', name: 'gpt', credential: { id: key, label: `key ${key}` } };
  return copy
    .call({ ...model, diagnose: ({ diagnosis }) => diagnosis }, { waitedMs, size: () => size }, async () =>
      error ? Promise.reject(error) : 'answered',
    )
    .catch((thrown) => thrown);
}

async function pause(copy, options) {
  for (let count = 0; count < 3; count++) await ask(copy, { ...options, error: LIMITED });
}

test("one key's rate limit holds back no other key, and its success clears no other's problem", async () => {
  const copy = newCopy();
  await pause(copy);
  await ask(copy, { key: 'b', error: REFUSED });
  expect([await ask(copy), await ask(copy, { key: 'c' })]).toEqual([expect.any(Outage), 'answered']);
  expect((await details(copy)).sort()).toEqual(['With key a, gpt: 429', 'With key b, gpt: 401']);
});

test('each status that a dependency answers with is a problem with its own start and end', async () => {
  const [copy, other] = [newCopy(), newCopy()];
  const start = Date.now();
  for (const [by, message] of [
    [copy, 'answered 503: busy'],
    [other, 'answered 503: still busy'],
    [other, 'answered 429: slow down'],
  ]) {
    await ask(by, { error: Object.assign(new Error(message), { diagnosis: {} }) });
    passSeconds(5);
  }
  expect(await copy.problems()).toMatchObject([{ since: new Date(start + 10_000).toISOString() }]);
  await ask(copy);
  expect(await readProblemHistory(db, 'agent')).toMatchObject([
    { detail: expect.stringContaining('429'), since: start + 10_000, until: start + 15_000, isOver: true },
    { detail: expect.stringContaining('503'), since: start, until: start + 10_000, isOver: true },
  ]);
});

test('the history keeps the last ten of a problem that comes and goes, for a week', async () => {
  const copy = newCopy();
  for (const key of ['b', ...'a'.repeat(12)]) {
    await ask(copy, { key, error: REFUSED });
    passSeconds(1);
    await ask(copy, { key });
  }
  const kept = await readProblemHistory(db, 'agent');
  expect(kept.map(({ detail }) => detail)).toEqual(
    [...'a'.repeat(10), 'b'].map((key) => `With key ${key}, gpt: 401`),
  );
  passSeconds(7 * 86_400);
  expect(await readProblemHistory(db, 'agent')).toEqual([]);
});

test('an outage lasts an hour while the copy that met it runs, and soon ends once that has stopped', async () => {
  const [old, next] = [newCopy(), newCopy()];
  await ask(old, { error: REFUSED });
  passSeconds(3_000);
  await old.probeTimes();
  expect(await details(next)).toHaveLength(1);
  passSeconds(31);
  expect(await details(next)).toEqual([]);

  await ask(old, { error: REFUSED });
  passSeconds(3_601);
  expect(await details(old)).toEqual([]);
});

test('an outage that was stored by its name alone holds no call back, and its lanes are soon woken', async () => {
  const [id, now, copy] = [keyOf('model', 'gpt'), Date.now(), newCopy()];
  const row = {
    id,
    kind: 'model',
    detail: 'gpt: 429',
    since: now,
    seenAt: now,
    witnesses: 9,
    probeAt: now + 60_000,
  };
  await db.insert('agent_outages', [row]);
  expect([(await copy.probeTimes()).has(id), await ask(copy, { waitedMs: 1 })]).toEqual([true, 'answered']);
  passSeconds(31);
  expect((await copy.probeTimes()).has(id)).toBe(false);
});

test('a rate limit on long requests lets short ones pass, and lasts until a long one does', async () => {
  const copy = newCopy();
  await pause(copy, { size: 9_000 });
  expect(await ask(copy, { size: 100 })).toBe('answered');
  expect([await ask(copy, { size: 9_000 }), await details(copy)]).toEqual([
    expect.any(Outage),
    ['With key a, gpt: 429'],
  ]);
  passSeconds(20);
  expect([await ask(copy, { size: 8_000, waitedMs: 1 }), await details(copy)]).toEqual(['answered', []]);
});

test('a rate limit that a short request has met holds back the short ones too', async () => {
  const copy = newCopy();
  await pause(copy, { size: 9_000 });
  await ask(copy, { size: 100, error: LIMITED });
  expect(await ask(copy, { size: 100 })).toBeInstanceOf(Outage);
});

test('a short request ends a rate limit for which no long one waits any more', async () => {
  const copy = newCopy();
  await pause(copy, { size: 9_000 });
  passSeconds(31);
  expect([await ask(copy, { size: 100 }), await details(copy)]).toEqual(['answered', []]);
});

test('a caller whose probe failed leaves the next probe to one that is held back', async () => {
  const copy = newCopy();
  await pause(copy);
  await rest(await ask(copy));
  passSeconds(20);
  const { delayMs } = await ask(copy, { waitedMs: 1, error: LIMITED });
  const [probeAt] = (await copy.probeTimes()).values();
  expect([probeAt - Date.now(), delayMs]).toEqual([20_000, 25_000]);
});

test('work for a missing app is passed on while a copy has it, rests while none has, and ends after a day', async () => {
  const [old, next, task] = [newCopy(), newCopy(), { fact: { receivedAt: Date.now() } }];
  next.provide('shop', ['the app']);
  const attempt = () => old.awaitConfig('the app', task).catch((thrown) => thrown);
  expect(await attempt()).toMatchObject({ delayMs: 250 });
  passSeconds(5);
  const resting = await attempt();
  expect([resting.delayMs, resting instanceof Outage]).toEqual([300_000, false]);
  await rest(resting);
  passSeconds(86_400);
  expect([await details(old), await attempt()]).toEqual([[expect.stringContaining('the app')], false]);

  expect((await next.probeTimes()).size).toBe(0);
  expect([await attempt(), await next.awaitConfig('the app', task)]).toMatchObject([{ delayMs: 250 }, true]);
});
