// The vector store by itself, on embedded and on real Postgres.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { provision } from '@recado/infra';
import { type Database, RetryLater, Stack, sql } from '@recado/platform';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { openPostgres } from '@recado/platform/database/postgres';
import { migrate } from '@recado/platform/database/schema';
import { MODES, sharedServers, unique } from '@recado/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { fillVectors, healVectors } from '../src/fill.ts';
import { migrations } from '../src/migrations.ts';
import { growGraphs, nearest, readScopeCounts } from '../src/nearest.ts';
import { Provider } from '../src/provider.ts';
import { countVectors, removeVectors } from '../src/store.ts';
import { fallbackVector } from '../src/vector.ts';
import { withoutBudgets, withoutMemory } from './outages.ts';

function modelOf(name, dimensions) {
  const model = { name, batchSize: 100, isUp: true, asked: [] };
  model.embed = async (texts) => {
    if (!model.isUp) throw new Error('down');
    model.asked.push(...texts);
    return texts.map((text) => fallbackVector(name + text, dimensions));
  };
  return Object.assign(model, { provider: new Provider(model, dimensions, withoutMemory) });
}

const textsOf = (scope, count) => Array.from({ length: count }, (_, n) => `${scope}-${n}`);

describe.each(MODES)('%s', (mode) => {
  const stack = new Stack();
  let db: Database;

  beforeAll(async () => {
    if (mode === 'embedded') {
      const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
      stack.defer(() => rmSync(folder, { recursive: true }));
      const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
      stack.defer(() => postgres.close());
      db = postgres.database();
    } else {
      db = openPostgres(
        (await provision({ postgres: sharedServers().postgres }, unique('test'))).EMBEDDING_DATABASE_URL,
      );
      stack.defer(() => db.close());
    }
    await migrate(db, 'embedding', migrations);
  });
  beforeEach(() => db.run(sql`delete from embedding_vectors`));
  afterAll(() => stack.stop());

  /** Runs one task for each lane that the job finds. False if it finds none. */
  async function runOnce(job) {
    const lanes = await job.find(db, () => sql`true`);
    for (const { owner, lane } of lanes) {
      const task = { data: { owner: { key: owner }, lane }, checkpoint: (write) => db.transaction(write) };
      await job.run(task).catch((error) => expect(error).toBeInstanceOf(RetryLater));
    }
    return lanes.length > 0;
  }

  async function finish(job) {
    while (await runOnce(job));
  }

  function add({ provider }, scope, texts) {
    const data = { owner: { key: scope }, scope, passages: texts.map((text) => ({ id: text, text })) };
    return fillVectors({ data, complete: (write) => db.transaction(write) }, db, provider);
  }

  async function found({ provider }, scope, query, limit) {
    const [vector] = (await provider.embed([query], 'query')).embedded;
    const counts = await readScopeCounts(db, scope, provider);
    return counts ? (await nearest(db, counts, provider, vector, limit)).map(({ id }) => id) : [];
  }

  async function exact({ provider }, texts, query, limit) {
    const [vector, ...vectors] = (await provider.embed([query, ...texts], 'query')).embedded;
    const similarity = (n) => vectors[n].reduce((sum, value, at) => sum + value * vector[at], 0);
    const order = texts.map((text, n) => [text, similarity(n)]).sort((a, b) => b[1] - a[1]);
    return order.slice(0, limit).map(([text]) => text);
  }

  test('HNSW in a large scope agrees with an exact search, also after deletes; a small scope is exact', async () => {
    const model = modelOf('m', 16);
    // These three share a graph.
    const [small, large, other] = [textsOf('a1', 10), textsOf('a2', 300), textsOf('a3', 600)];
    await Promise.all([add(model, 'a1', small), add(model, 'a2', large), add(model, 'a3', other)]);
    await finish(growGraphs(db, model.provider, 300));
    expect((await readScopeCounts(db, 'a1', model.provider)).inGraph).toBe(0);
    expect((await readScopeCounts(db, 'a2', model.provider)).inGraph).toBe(300);
    expect(await found(model, 'a1', 'q', 5)).toEqual(await exact(model, small, 'q', 5));

    async function agreement(texts) {
      let shared = 0;
      for (const query of textsOf('query', 10)) {
        const wanted = await exact(model, texts, query, 10);
        shared += (await found(model, 'a2', query, 10)).filter((id) => wanted.includes(id)).length;
      }
      return shared;
    }
    expect(await agreement(large)).toBeGreaterThanOrEqual(97);

    await add(model, 'a2', ['not yet in the graph']);
    expect(await found(model, 'a2', 'not yet in the graph', 1)).toEqual(['not yet in the graph']);

    await removeVectors(db, [...large.slice(20), 'not yet in the graph']);
    expect(await agreement(large.slice(0, 20))).toBeGreaterThanOrEqual(97);
    expect(await found(model, 'a2', 'q', 50)).toHaveLength(20);
  });

  test.runIf(mode === 'embedded')('with a pgvector before 0.8, no graph is grown', async () => {
    const model = modelOf('m', 8);
    await add(model, 'old', ['x', 'y']);
    const { extversion } = await db.one(sql`select extversion from pg_extension where extname = 'vector'`);
    const findsWork = async (version) => {
      await db.run(sql`update pg_extension set extversion = ${version} where extname = 'vector'`);
      return runOnce(growGraphs(db, model.provider, 2));
    };
    expect([await findsWork('0.7.4'), await findsWork(extversion)]).toEqual([false, true]);
  });

  test('a graph takes vectors of more than 2,000 dimensions', async () => {
    const model = modelOf('m', 3072);
    await add(model, 'b', ['x', 'y']);
    await finish(growGraphs(db, model.provider, 2));
    expect(await found(model, 'b', 'y', 1)).toEqual(['y']);
  });

  test.each([
    ['of the same size', 8],
    ['of another size', 12],
  ])(
    'a model %s re-embeds, resumes after a crash, and is never compared with the old one',
    async (_name, size) => {
      const [old, next] = [modelOf('old', 8), modelOf('next', size)];
      const texts = textsOf('c', 150);
      const { space } = next.provider;
      await add(old, 'c', texts);
      await finish(growGraphs(db, old.provider, 1));
      expect(await countVectors(db, space)).toEqual({ real: 0, fallback: 0, outdated: 150 });
      expect(await found(next, 'c', 'c-1', 200)).toEqual([]);

      await runOnce(healVectors(db, next.provider, withoutBudgets));
      expect(await countVectors(db, space)).toEqual({ real: 100, fallback: 0, outdated: 50 });
      expect(await found(next, 'c', 'q', 200)).toHaveLength(100);

      const restarted = modelOf('next', size);
      await finish(healVectors(db, restarted.provider, withoutBudgets));
      expect(restarted.asked).toHaveLength(50);
      expect(await countVectors(db, space)).toEqual({ real: 150, fallback: 0 });
      expect(await found(next, 'c', 'q', 5)).toEqual(await exact(next, texts, 'q', 5));
    },
  );

  test('a fallback vector is never ranked, and heals; a real one is not asked for twice', async () => {
    const model = modelOf('m', 8);
    await add(model, 'd', ['hat']);
    model.isUp = false;
    await add(model, 'd', ['hat', 'red shoes']);
    model.isUp = true;
    expect(await countVectors(db, model.provider.space)).toEqual({ real: 1, fallback: 1 });
    expect(await found(model, 'd', 'red shoes', 5)).toEqual(['hat']);

    await finish(healVectors(db, model.provider, withoutBudgets));
    expect(await found(model, 'd', 'red shoes', 5)).toEqual(['red shoes', 'hat']);
    await add(model, 'd', ['hat']);
    expect(model.asked.filter((text) => text === 'hat')).toHaveLength(1);

    await removeVectors(db, ['hat', 'red shoes']);
    expect(await db.all(sql`select * from embedding_tallies`)).toEqual([]);
  });
});
