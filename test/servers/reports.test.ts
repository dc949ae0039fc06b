import { hasServers, say, until } from '@recado/testing';
import { describe, expect, test } from 'vitest';
import { newSession, useRecado } from '../behaviour/recado.ts';
import { placesHolding, query } from '../behaviour/stores.ts';
import { CONFIG, reports } from '../reports/suite.ts';

const OTHERS = [['ingest'], ['agent'], ['memory', 'embedding']];

describe.skipIf(!hasServers)(
  'on separate workers',
  () => void reports('real servers', { processes: [...OTHERS, ['reports']] }),
);

describe.skipIf(!hasServers)('with the reports service coming and going', () => {
  const processes = [...OTHERS];
  const settings = { BUDGET: '2' };
  const recado = useRecado('real servers', { config: CONFIG, processes, settings, memoryOn: 'postgres' });
  const details = async () =>
    (await recado.api.get('/v1/status')).problems.map(({ detail }) => detail).join('\n');
  const inDatabase = (service, ...statements) =>
    query(recado.deployment.settings[`${service.toUpperCase()}_DATABASE_URL`], ...statements);
  async function report(app) {
    await recado.api.settled();
    return recado.api.get(`/v1/apps/${app}/report`);
  }
  async function empty(service) {
    await recado.api.settled();
    await recado.deployment.kill(service);
    const [tables] = await inDatabase(service, "select tablename from pg_tables where schemaname = 'public'");
    await inDatabase(service, `drop table ${tables.map(({ tablename }) => tablename).join(', ')} cascade`);
    await recado.deployment.startMissing();
  }

  test('before its first start turns go on past the budget, and it then counts them all unasked', async () => {
    const session = newSession({ app: 'unwatched' });
    for (const text of ['a', 'b', 'c'])
      expect((await recado.api.say(session.path, text)).status).toBe('answered');
    expect((await recado.api.settled()).services).not.toHaveProperty('reports');
    expect(await details()).toMatch(/^The reports service is away, so the budget of .* is not enforced$/);
    await recado.api.request('DELETE', session.userPath);
    await recado.api.settled();

    processes.push(['reports']);
    await recado.deployment.startMissing();
    await until('it has them', async () => (await recado.api.get('/v1/apps/unwatched/report')).cost === 3);
    await until(
      'the budget holds',
      async () => (await recado.api.say(session.path, 'd')).status === 'failed',
    );
  });

  test('while it is away turns go on, the status says so, and no count is lost', async () => {
    await recado.deployment.kill('reports');
    const session = newSession({ app: 'thrifty' });
    for (const text of ['a', 'b', 'c'])
      expect((await recado.api.say(session.path, text)).status).toBe('answered');
    expect(await details()).toMatch(/budget of .* is not enforced/);
    expect((await recado.api.request('GET', '/v1/apps/thrifty/report')).status).toBe(503);
    // An app that is known to have reached its budget stays stopped.
    expect((await recado.api.say(newSession({ app: 'unwatched' }).path, 'e')).status).toBe('failed');

    await recado.deployment.startMissing();
    expect(await report('thrifty')).toMatchObject({ messages: 3, cost: 3 });
  });

  test('it is the same after its own database is rebuilt, or the agent’s, and holds nothing of a user', async () => {
    const [erased, helped] = [1, 2].map(() => newSession({ app: 'desk' }));
    recado.gemini.script = () => say('jabuticaba');
    for (const { path } of [erased, helped]) await recado.api.say(path, 'abacaxi');
    for (const route of ['handoff', 'finish']) await recado.api.request('POST', `${helped.path}/${route}`);
    await recado.api.request('DELETE', erased.userPath);
    const before = await report('desk');
    expect(before).toMatchObject({ messages: 2, handoffs: 1, ended: 1, resolved: 0 });

    for (const service of ['reports', 'agent']) {
      await empty(service);
      expect(await report('desk'), service).toEqual(before);
    }
    const holding = await placesHolding(recado.deployment, helped.user, helped.id, 'abacaxi', 'jabuticaba');
    expect(holding).toContain('agent_events');
    expect(holding.filter((place) => /reports|counts|measure/.test(place))).toEqual([]);
  });
});
