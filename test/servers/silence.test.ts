// Connections that stay open and carry nothing, while new ones work.
import { natsServer, provision, redisServer, vectorDatabase } from '@recado/infra';
import { Deployment, sharedServers, TcpProxy, unique, until } from '@recado/testing';
import { describe, expect, test, vi } from 'vitest';
import { openMysql } from '../../packages/platform/src/database/mysql.ts';
import { openPostgres } from '../../packages/platform/src/database/postgres.ts';
import { sql } from '../../packages/platform/src/index.ts';
import { CONFIG, newSession } from '../behaviour/recado.ts';
import { useScratch } from './scratch.ts';

const PROMISED_MS = 30_000;
const servers = sharedServers();
const keep = useScratch();
const wholeDatabase = () => vectorDatabase(servers.postgres, unique('test'));

async function everyServer() {
  const nats = await keep(natsServer(servers.programs));
  const redis = await keep(redisServer(servers.programs));
  return {
    DATABASE_URL: await wholeDatabase(),
    MEMORY_DATABASE_URL: (await provision(servers, unique('test'))).MEMORY_DATABASE_URL,
    NATS_URL: `nats://127.0.0.1:${nats.port}`,
    REDIS_URL: `redis://127.0.0.1:${redis.port}`,
  };
}

/** A deployment that has been busy, and whose connections to these servers have just fallen silent. */
async function silenced(urls, names) {
  const proxies = await keep(Promise.all(names.map((name) => TcpProxy.before(urls[name]))));
  const settings = { ...urls, ...Object.fromEntries(names.map((name, at) => [name, proxies[at].url])) };
  const options = { config: CONFIG, processes: [['all']], urls: async () => settings };
  const deployment = await Deployment.start('real servers', options);
  await keep({ close: () => deployment.stop() });
  const busy = Array.from({ length: 20 }, () => newSession());
  await Promise.all(busy.map(({ path }) => deployment.api.say(path, 'enche as conexões')));
  await deployment.api.finish(busy[0].path);
  for (const proxy of proxies) proxy.fallSilent();
  return deployment;
}

test.concurrent.each([
  ['one Postgres', async () => ({ DATABASE_URL: await wholeDatabase() }), ['DATABASE_URL']],
  ['Postgres, MySQL and Redis at once', everyServer, ['DATABASE_URL', 'MEMORY_DATABASE_URL', 'REDIS_URL']],
])('work goes on within 30 s on %s', async (_name, urls, names) => {
  const deployment = await silenced(await urls(), names);
  const [{ api }, { path, memory }, began] = [deployment, newSession(), Date.now()];
  await until('a turn is answered and remembered', async () => {
    await api.say(path, 'depois do silêncio', 'm');
    await api.finish(path);
    return (await api.search(memory, 'silêncio')).memories.length > 0;
  });

  expect(Date.now() - began).toBeLessThan(PROMISED_MS);
  expect(deployment.logs).toMatch(/"setting":"DATABASE_URL".*fell silent/);
  expect((await api.get(path)).events).toHaveLength(2);
});

test.concurrent('turns go on within 30 s on NATS', async () => {
  const { api } = await silenced(await everyServer(), ['NATS_URL']);
  const began = Date.now();
  expect((await api.say(newSession().path, 'depois do silêncio')).status).toBe('answered');
  expect(Date.now() - began).toBeLessThan(PROMISED_MS);
});

describe.concurrent.each([
  ['Postgres', openPostgres, 'AGENT_DATABASE_URL', sql`pg_sleep(13)`, sql`from generate_series(1, 50)`],
  [
    'MySQL',
    openMysql,
    'MEMORY_DATABASE_URL',
    sql`sleep(13)`,
    sql`from information_schema.collations limit 50`,
  ],
])('on %s', (_name, open, setting, sleeping, fiftyRows) => {
  async function behindProxy() {
    const proxy = await keep(TcpProxy.before((await provision(servers, unique('test')))[setting]));
    const log = { warn: vi.fn() };
    return { proxy, log, db: await keep(open(proxy.url, undefined, log)) };
  }

  test('a statement that works in silence for longer than any deadline is waited for', async () => {
    const { db, log } = await behindProxy();
    expect(await db.transaction((tx) => tx.one(sql`select 1 as done, ${sleeping}`))).toMatchObject({
      done: 1,
    });
    expect(log.warn).not.toHaveBeenCalled();
  });

  test('a transaction that falls silent while the server is sending frees its locks, is done once, and is logged', async () => {
    const { proxy, db, log } = await behindProxy();
    await db.run(sql`create table counter as select 0 as runs`);
    let attempts = 0;
    await db.transaction(async (tx) => {
      await tx.run(sql`update counter set runs = runs + 1`);
      if (++attempts > 1) return;
      proxy.fallSilent({ onlyAnswers: true });
      await tx.all(sql`select repeat('x', 1000000) ${fiftyRows}`);
    });
    expect([attempts, await db.one(sql`select runs from counter`)]).toEqual([2, { runs: 1 }]);
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('fell silent'));
  });
});
