// The cases of isolation that take too long for every run.
import { fileURLToPath } from 'node:url';
import { RecadoProcess, until } from '@recado/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newSession, obeys, order, textEvent, useRecado } from '../behaviour/recado.ts';
import { query } from '../behaviour/stores.ts';

const send = ({ api }, { path }, text) => api.request('POST', `${path}/messages`, { id: 'm', text });
const outcomeOf = ({ api }, { path }) => api.get(`${path}/messages/m?wait=120`);

describe('beside others', () => {
  const recado = useRecado('real servers', {
    config: fileURLToPath(new URL('../fixtures/isolation.config.mjs', import.meta.url)),
    memoryOn: 'postgres',
    processes: [['ingest', 'embedding'], ['agent'], ['memory']],
    settings: { NODE_OPTIONS: '--max-old-space-size=200' },
  });

  test('a tool that runs out of memory fails its own turn, and the log names it', async () => {
    const { deployment, gemini } = recado;
    const guilty = newSession();
    gemini.script = obeys;
    await send(recado, guilty, order('hoard'));
    for (let crashes = 0; crashes < 3; crashes++) {
      const agent = deployment.processes.get('agent');
      await agent.exited;
      expect(agent.stderr).toMatch(/out of memory/);
      await deployment.kill('agent');
      await deployment.startMissing();
    }

    expect((await outcomeOf(recado, guilty)).error).toEqual({ code: 'tool_crashed' });
    expect(deployment.logs).toMatch(/"tool":"hoard".*kills its worker/);
  });

  test("a finished session is archived ahead of another user's import", async () => {
    const { deployment, api } = recado;
    const live = newSession();
    const sessions = Array.from({ length: 400 }, (_, at) => ({ id: `old-${at}`, events: [textEvent('oi')] }));
    await api.say(live.path, 'abacaxi');
    await deployment.kill('memory');
    await api.request('POST', newSession().memory, sessions);
    await api.request('POST', `${live.path}/finish`);
    await deployment.startMissing();
    await api.settled();

    const [rows] = await query(
      deployment.settings.MEMORY_DATABASE_URL,
      'select session_id from agent_memories order by id',
    );
    expect(rows.slice(0, 200).map((row) => row.session_id)).toContain(live.id);
  });

  test('a worker that is stuck for good loses its sessions', async () => {
    const stuck = newSession();
    recado.gemini.script = obeys;
    await send(recado, stuck, order('block_once'));
    await until('the tool is running', () => recado.runsIn(stuck).length > 0);
    const other = new RecadoProcess(['serve', 'agent'], recado.deployment.settings);
    onTestFinished(() => other.kill());

    expect((await outcomeOf(recado, stuck)).reply.text).toMatch(/outcome is unknown/i);
    expect(recado.runsIn(stuck)).toHaveLength(1);
  }, 180_000);
});
