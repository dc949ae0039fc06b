import { expect, test } from 'vitest';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';

export function portability(recado) {
  async function exported({ userPath }) {
    await recado.api.settled();
    return (await recado.api.get(`${userPath}/export`)).sessions;
  }

  test.concurrent('an export has each event once, live, archived or imported, and imports again unchanged', async () => {
    const { api, deployment } = recado;
    const live = newSession({ id: 'live' });
    const [gone, copy] = [newSession({ user: live.user, id: 'gone' }), newSession()];
    recado.gemini.script = callsOnce('set_state', { my_size: 42 });
    for (const { path } of [live, gone]) {
      await api.say(path, 'calço 42');
      await api.finish(path);
    }
    await api.say(live.path, 'ainda não arquivado');
    const [liveLog, goneLog] = [await api.get(live.path), await api.get(gone.path)];
    await api.request('DELETE', gone.path);
    const lines = [
      '{"id":"python","state":{"a_b":12345678901234567891},"events":[{"author":"user","invocation_id":"i"}]}',
      '{"id":"empty","events":[],"lastUpdateTime":1760000000000}',
    ].join('\n');
    for (const _ of [1, 2])
      await api.request('POST', live.memory, lines, { 'content-type': 'application/x-ndjson' });

    const sessions = await exported(live);
    expect(sessions).toMatchObject([
      { id: 'empty', events: [], lastUpdateTime: 1_760_000_000 },
      { id: 'gone', events: goneLog.events, state: { my_size: 42 } },
      liveLog,
      { id: 'python', events: [{ invocationId: 'i' }] },
    ]);

    const { stdout } = await run(deployment, ['export', '--user', live.user]);
    expect(stdout).toContain('"a_b":12345678901234567891');
    const imported = await run(deployment, ['import', '--user', copy.user, 'export.csv', 'export.json'], {
      'export.csv': 'a,b\n1,2',
      'export.json': stdout,
    });
    expect(imported).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/export\.csv: .* seems to be CSV/),
    });
    await api.settled();
    expect((await api.request('GET', `${copy.userPath}/export`)).text).toBe(
      stdout.replaceAll(live.user, copy.user),
    );
  });

  test.concurrent('an event in snake_case is appended in camelCase', async () => {
    const { path } = newSession();
    await recado.api.request('PUT', path);
    const event = { author: 'shop', actions: { state_delta: { my_key: 1 } } };
    await recado.api.request('POST', `${path}/events`, { event, after: 0 });
    expect(await recado.api.get(path)).toMatchObject({
      state: { my_key: 1 },
      events: [{ actions: { stateDelta: { my_key: 1 } } }],
    });
  });

  test.concurrent('an API key opens no operator route', async () => {
    const { status, body } = await recado.api.request('POST', '/v1/admin/reindex');
    expect([status, body.detail]).toEqual([401, expect.stringContaining('RECADO_ADMIN_KEY')]);
  });
}
