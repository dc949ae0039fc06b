// No conversation suffers for another.
import { fileURLToPath } from 'node:url';
import { hasServers, RecadoProcess, say, unique, until } from '@recado/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newSession, obeys, order, SHORT_LEASE, useRecado } from '../behaviour/recado.ts';
import { query } from '../behaviour/stores.ts';

const config = fileURLToPath(new URL('../fixtures/isolation.config.mjs', import.meta.url));
const send = ({ api }, { path }, text) => api.request('POST', `${path}/messages`, { id: 'm', text });
const outcomeOf = ({ api }, { path }) => api.get(`${path}/messages/m?wait=60`);

describe('a bad tool', () => {
  const recado = useRecado('embedded', { config });

  test('that throws in a timer gets that as its response, and nothing crashes', async () => {
    recado.gemini.script = obeys;
    const { path } = newSession();
    expect((await recado.api.say(path, order('throw_later'))).reply.text).toMatch(/"error":.*JSON/);
    await recado.api.say(path, order('throw_after'));
    await until('the log names it', () => recado.deployment.logs.includes('"tool":"throw_after"'));
    expect((await recado.api.say(path, 'oi')).status).toBe('answered');
  });

  test('that kills its worker fails its own turn and no other, and the log names it', async () => {
    const { deployment, gemini } = recado;
    const [guilty, gate] = [newSession(), unique('gate')];
    const [thinking, calling] = [1, 2].map(() => Array.from({ length: 4 }, () => newSession()));
    // Until the third start no innocent turn gets on, and each start has them all in flight when the tool runs.
    let starts = 1;
    gemini.script = (asked) =>
      asked.message === 'think' && starts < 3 ? new Promise(() => {}) : obeys(asked);
    for (const session of thinking) await send(recado, session, 'think');
    for (const session of calling) await send(recado, session, order('slow_read', { gate }));
    await until(
      'all are in flight',
      () => gemini.asked.length === 8 && calling.every((one) => recado.runsIn(one).length > 0),
    );
    await send(recado, guilty, order('exit')).catch(() => {});

    for (; starts < 4; ) {
      expect(await [...deployment.processes.values()][0].exited).toBe(7);
      if (++starts === 3) recado.open(gate);
      await deployment.kill();
      await deployment.startMissing().catch(() => {});
    }

    expect(await outcomeOf(recado, guilty)).toMatchObject({
      status: 'failed',
      error: { code: 'tool_crashed' },
    });
    for (const session of [...thinking, ...calling])
      expect((await outcomeOf(recado, session)).status).toBe('answered');
    expect(deployment.logs).toMatch(/"tool":"exit".*kills its worker/);
  }, 120_000);
});

describe.skipIf(!hasServers)('a tool that blocks the event loop', () => {
  const recado = useRecado('real servers', {
    config,
    memoryOn: 'postgres',
    processes: [['ingest', 'memory', 'embedding'], ['agent']],
    timing: SHORT_LEASE,
  });

  test('for longer than a lease is a delay and a warning, though another worker stands by', async () => {
    const [blocking, writing, gate] = [newSession(), newSession(), unique('gate')];
    recado.gemini.script = obeys;
    await send(recado, writing, order('slow_write', { gate }));
    await until('the write is running', () => recado.runsIn(writing).length > 0);
    await send(recado, blocking, order('block'));
    const { settings } = recado.deployment;
    const other = new RecadoProcess(['serve', 'agent'], settings);
    onTestFinished(() => other.kill());
    await other.ready();

    const leases = 'select min(held_until) as until from agent_lanes where lease is not null';
    const heldUntil = async () => Number((await query(settings.AGENT_DATABASE_URL, leases))[0][0].until);
    const first = await heldUntil();
    await until(
      'the leases have been kept well past their end',
      async () => (await heldUntil()) > first + 1.4 * SHORT_LEASE.leaseMs,
    );
    for (const name of [gate, 'unblock']) recado.open(name);

    expect((await outcomeOf(recado, writing)).reply.text).toBe(JSON.stringify({ passed: gate }));
    expect((await outcomeOf(recado, blocking)).status).toBe('answered');
    expect(JSON.stringify(await recado.api.get(blocking.path))).not.toContain('"attempt"');
    await until('the warning is logged', () =>
      /"block".*event loop was blocked/.test(recado.deployment.logs),
    );
  });
});

describe.each(['embedded', ...(hasServers ? ['real servers'] : [])])('a busy tenant, %s', (mode) => {
  const recado = useRecado(mode, {
    config,
    processes: [['ingest', 'agent', 'memory', 'embedding']],
    settings: { AGENT_CONCURRENCY: '2' },
  });

  test.each([
    ['another app, behind many users', () => newSession(), { app: 'quiet' }],
    [
      'another user, behind one with many sessions',
      () => newSession({ app: 'quiet', user: 'busy' }),
      { app: 'quiet' },
    ],
  ])('%s, gets the next slots', async (_, busy, whose) => {
    const held = {};
    held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
    recado.gemini.script = () => held.promise.then(() => say('ok'));
    const quiet = newSession(whose);
    for (let count = 0; count < 40; count++) await send(recado, busy(), 'busy');
    await send(recado, quiet, 'quiet');
    await until(
      'the agent has them all',
      async () => (await recado.api.get('/v1/status')).services.agent.backlog >= 41,
    );
    held.resolve();
    await recado.api.settled();

    expect(recado.gemini.asked.findIndex(({ message }) => message === 'quiet')).toBeLessThan(10);
  });
});
