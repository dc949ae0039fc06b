// The work runtime's rules, on two small services and with short times.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { problem, sessionKey, userKey } from '@recado/contracts';
import { unique, until } from '@recado/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { localTransport } from '../src/bus/local.ts';
import { EmbeddedPostgres } from '../src/database/pglite.ts';
import { Apps, createLog, DEFAULT_TIMING, RetryLater, Stack, sql, startService } from '../src/index.ts';
import { LeaseLost } from '../src/store/leases.ts';
import { prune } from '../src/work/prune.ts';
import { embeddedQueues } from '../src/work/queues/pglite.ts';

const stack = new Stack();
const transport = localTransport();
const services = {};
/** What the receiver does with a task, by session. */
const work = new Map();
const lostForGood = new Set();
const ownProblems = [];
const tidying = { due: new Set(), findFails: false };

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  stack.defer(() => rmSync(folder, { recursive: true }));
  const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
  stack.defer(() => postgres.close());

  const timing = { ...DEFAULT_TIMING, sweepMs: 100, graceMs: 200, retryMs: 1, gapMs: 1_000 };
  const resources = {
    transport,
    queues: await embeddedQueues(postgres),
    apps: new Apps({}),
    concurrency: 1,
    timing,
    log: createLog('silent'),
  };
  const facts = { 'input.accepted': { run: (task) => work.get(task.data.session)(task) } };
  const queries = { 'facts.resend': async ({ lane, fromSeq }) => (lostForGood.has(lane) ? null : fromSeq) };
  const periodicJobs = {
    tidy: {
      async find(db, notYetFound) {
        if (tidying.findFails) throw new Error('no such table');
        const all = sql`select lane, lane as owner from unnest(${[...tidying.due]}::text[]) as due (lane)`;
        return db.all(sql`${all} where ${notYetFound(sql`due.lane`)}`);
      },
      async run({ data: { lane } }) {
        if (lane === 'bad') throw new Error('a bad row');
        tidying.due.delete(lane);
      },
    },
  };
  const findProblems = async () => [...ownProblems];
  for (const name of ['agent', 'ingest']) {
    const behaviour = () =>
      name === 'agent' ? { facts, queries: {}, periodicJobs, findProblems } : { facts, queries };
    const definition = { name, migrations: {}, tables: [], behaviour };
    services[name] = await startService(definition, { ...resources, db: postgres.database() });
    stack.defer(services[name].stop);
  }
});
afterAll(() => stack.stop());

function newLane(run = async () => {}) {
  const ref = { app: 'app', user: unique('user'), session: unique('session'), generation: 0 };
  const seen = [];
  work.set(ref.session, (task) => seen.push(task.data.seq) && run(task));
  const publish = (seq, more) =>
    services.ingest.store.transaction((tx) =>
      tx.publish('input.accepted', { kind: 'finish', ...ref, seq, ...more }),
    );
  const rows = () =>
    services.agent.db.all(sql`select * from agent_inbox where lane = ${sessionKey(ref)} order by seq`);
  return { ref, seen, publish, rows };
}

const backlogOf = async (name) => (await services[name].workload()).backlog;
const drained = () =>
  until('all is done', async () => (await backlogOf('ingest')) + (await backlogOf('agent')) === 0);

const problems = async () => (await services.agent.workload()).problems;
const problemAbout = (text) =>
  until(`a problem names ${text}`, async () =>
    (await problems()).find(({ detail }) => detail.includes(text)),
  );

const history = () => services.agent.bus.ask('agent.problemHistory', {});

test("an idle service's own problems are saved though nobody asks, each app's apart", async () => {
  const saved = async () =>
    (await history()).map(({ detail, since, isOver }) => [detail, since, isOver]).sort();
  ownProblems.push(
    problem('handoff', 'In "shop1", 1 waits', 1),
    problem('handoff', 'In "shop2", 1 waits', 2),
  );
  await until('both are saved', async () => (await saved()).length === 2);
  ownProblems.splice(0, 2, problem('handoff', 'In "shop2", 5 waits', 3));
  await until('the first has ended', async () => (await saved())[0][2]);
  ownProblems.length = 0;
  await expect.poll(saved, { timeout: 30_000 }).toEqual([
    ['In "shop1", 1 waits', 1, true],
    ['In "shop2", 5 waits', 2, true],
  ]);
});

test('a gap in a lane is a problem, and the lane goes on once the missing fact is known to be lost', async () => {
  const lane = newLane();
  await lane.publish(2);
  expect(await problemAbout(lane.ref.session)).toMatchObject({ kind: 'queue' });
  expect(lane.seen).toEqual([]);

  lostForGood.add(sessionKey(lane.ref));
  await drained();
  expect(lane.seen).toEqual([2]);
  await expect.poll(problems, { timeout: 30_000 }).toEqual([]);
  // The history outlives an erasure, so it does not name the session.
  await expect.poll(history, { timeout: 30_000 }).toContainEqual(
    expect.objectContaining({
      detail: 'In the agent service, 1 session(s) wait for earlier work that has not arrived',
      isOver: true,
    }),
  );
});

test('a periodic job that throws is a problem, and its bad row starves no other', async () => {
  tidying.findFails = true;
  expect(await problemAbout('no such table')).toMatchObject({ kind: 'chore' });

  Object.assign(tidying, { findFails: false, due: new Set(['bad', 'good']) });
  expect(await problemAbout('dead letter(s) of periodic.due: a bad row')).toMatchObject({ kind: 'chore' });
  tidying.due.add('later');
  await until('only the bad row is left', () => tidying.due.size === 1);
  tidying.due.clear();
  await services.agent.db.run(sql`delete from agent_inbox where lane = 'bad'`);
});

test('a checkpoint resets the attempts', async () => {
  const lane = newLane(async (task) => {
    if (lane.seen.length % 4 === 0) await task.checkpoint(async () => {});
    if (lane.seen.length < 20) throw new Error('a fault');
  });
  await lane.publish(1);
  await drained();
  expect([lane.seen.length, await lane.rows()]).toMatchObject([20, [{ state: 'done' }]]);
});

test('a crash makes a suspect, though an earlier attempt at the step only threw', async () => {
  const suspicions = [];
  const lane = newLane(async (task) => {
    suspicions.push(task.mayHaveCrashed);
    if (suspicions.length === 1) throw new Error('a fault');
    if (suspicions.length > 2) return;
    await services.agent.db.run(sql`update agent_lanes set held_until = 0 where id = ${task.fact.lane}`);
    throw new LeaseLost();
  });
  await lane.publish(1);
  await drained();
  expect(suspicions).toEqual([false, false, true]);
});

test('a connection that fell silent costs no attempt', async () => {
  const lane = newLane(async () => {
    if (lane.seen.length < 10) throw Object.assign(new Error('Silent'), { code: 'FELL_SILENT' });
  });
  await lane.publish(1);
  await drained();
  expect(await lane.rows()).toMatchObject([{ state: 'done', attempts: 1 }]);
});

test('a commit that always breaks its connection is a fault, and not an outage', async () => {
  const lane = newLane((task) =>
    task.commit(async () => {
      throw Object.assign(new Error('Silent'), { code: 'FELL_SILENT' });
    }),
  );
  await lane.publish(1);
  await drained();
  expect(await lane.rows()).toMatchObject([{ state: 'dead', error: 'Silent' }]);
  await services.agent.db.run(sql`delete from agent_inbox where lane = ${sessionKey(lane.ref)}`);
});

test('a fact of a later release waits for a copy that can read it, and keeps its place', async () => {
  const lane = newLane();
  const { publish } = transport;
  transport.publish = (envelope) => publish(envelope.seq === 1 ? { ...envelope, version: 99 } : envelope);
  await lane.publish(1);
  await lane.publish(2);
  await problemAbout('of version 99');
  transport.publish = publish;
  expect(lane.seen).toEqual([]);

  await services.agent.db.run(sql`update agent_inbox set version = 2 where version = 99`);
  await drained();
  expect(lane.seen).toEqual([1, 2]);
});

test('a lane waits on a gap, and then goes in order', async () => {
  const lane = newLane();
  await lane.publish(3);
  await lane.publish(2);
  await until('both are received', async () => (await lane.rows()).length === 2);
  await lane.publish(1);
  await drained();
  expect(lane.seen).toEqual([1, 2, 3]);
});

test('a fact that is lost on the bus is sent again, and one that comes twice runs once', async () => {
  const lane = newLane();
  const { publish } = transport;
  transport.publish = async () => {
    transport.publish = (envelope) => Promise.all([publish(envelope), publish(envelope)]);
  };
  await lane.publish(1);
  await drained();
  transport.publish = publish;
  expect(lane.seen).toEqual([1]);
});

test('a large fact crosses the bus without its payload, also when it is sent again, and arrives whole', async () => {
  const reasons = [];
  const lane = newLane(async ({ data }) => void reasons.push(data.reason));
  const reason = 'é'.repeat(100_000);
  const { publish } = transport;
  const payloads = [];
  transport.publish = async (envelope) => {
    if (payloads.push(envelope.payload) > 1) await Promise.all([publish(envelope), publish(envelope)]);
  };
  await lane.publish(1, { kind: 'handoff', reason });
  await drained();
  transport.publish = publish;
  expect([payloads.length > 1, payloads.join(''), reasons]).toEqual([true, '', [reason]]);
});

test('nothing is published by a transaction that rolls back', async () => {
  const lane = newLane();
  const failing = services.ingest.store.transaction(async (tx) => {
    await tx.publish('input.accepted', { kind: 'finish', ...lane.ref, seq: 1 });
    throw new Error('no');
  });
  await expect(failing).rejects.toThrow('no');
  await drained();
  expect(lane.seen).toEqual([]);
});

test('a fact that always fails becomes a dead letter with its error, and its lane moves on', async () => {
  const lane = newLane(async ({ data }) => {
    if (data.seq === 1) throw new Error(`bad\0\ud83d ${'x'.repeat(100_000)}`);
  });
  await lane.publish(1);
  await lane.publish(2);
  await drained();
  expect(lane.seen).toEqual([1, 1, 1, 1, 1, 1, 2]);
  expect(await lane.rows()).toMatchObject([
    { state: 'dead', error: expect.stringMatching(/^bad/) },
    { state: 'done' },
  ]);
});

test('a wait that was asked for costs no attempt', async () => {
  const lane = newLane(async () => {
    if (lane.seen.length < 10) throw new RetryLater('busy', 1);
  });
  await lane.publish(1);
  await drained();
  expect(await lane.rows()).toMatchObject([{ state: 'done', attempts: 1 }]);
});

test('a worker whose lease was taken is refused at its next write', async () => {
  const writes = [];
  const lane = newLane(async (task) => {
    if (task.fact.attempts === 1) {
      await services.agent.db.run(
        sql`update agent_lanes set lease = 'rival', held_until = 0 where id = ${sessionKey(lane.ref)}`,
      );
    }
    writes.push(
      await task
        .complete(async () => {})
        .then(
          () => 'committed',
          (error) => error,
        ),
    );
  });
  await lane.publish(1);
  await drained();
  expect(writes).toEqual([expect.any(LeaseLost), 'committed']);
});

test('with one slot, a busy lane does not starve another', async () => {
  let quietIsReceived = false;
  let busyRunsBeforeQuiet = 0;
  const busy = newLane(() => until('the quiet lane waits', () => quietIsReceived));
  const quiet = newLane(async () => {
    busyRunsBeforeQuiet = busy.seen.length;
  });
  for (let seq = 1; seq <= 20; seq++) await busy.publish(seq);
  await quiet.publish(1);
  quietIsReceived = await until('it is received', async () => (await quiet.rows()).length === 1);
  await drained();
  expect(quiet.seen).toEqual([1]);
  expect(busyRunsBeforeQuiet).toBeLessThanOrEqual(3);
});

test('a newer generation drops what waits, and what is older is dropped when it comes', async () => {
  const lane = newLane();
  await lane.publish(2);
  await until('it is received', async () => (await lane.rows()).length === 1);
  await lane.publish(1, { generation: 1 });
  await drained();
  await lane.publish(2);
  await drained();

  expect(lane.seen).toEqual([1]);
  await expect(
    services.agent.store.requireGeneration({ key: userKey(lane.ref), generation: 0 }),
  ).rejects.toThrow(/erased/);
});

test('pruning deletes closed rows, and keeps dead letters', async () => {
  const lane = newLane(async ({ data }) => {
    if (data.seq === 1) throw new Error('bad');
  });
  await lane.publish(1);
  await lane.publish(2);
  await drained();
  for (const [name, { db }] of Object.entries(services))
    await prune({ db, service: name, tables: [] }, Date.now() + 1);

  expect(await lane.rows()).toMatchObject([{ state: 'dead' }]);
  expect(await services.ingest.db.all(sql`select id from ingest_outbox`)).toEqual([]);
});
