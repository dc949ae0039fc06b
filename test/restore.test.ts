// Each service in turn is put back to a real dump, while the others go on.
import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasServers, say, sharedServers, unique, until } from '@recado/testing';
import { describe, expect, test } from 'vitest';
import { callsOnce, newSession, useRecado } from './behaviour/recado.ts';
import { placesHolding } from './behaviour/stores.ts';

describe.skipIf(!hasServers)('after a restore from a backup', () => {
  const recado = useRecado('real servers', {
    memoryOn: 'postgres',
    processes: [['ingest'], ['agent'], ['memory', 'embedding']],
  });
  const run = (program, ...args) =>
    promisify(execFile)(join(dirname(sharedServers().programs.postgres), program), args);

  /** Gives the function that restores it. */
  async function dump(service) {
    const { settings, folder } = recado.deployment;
    const [url, file] = [settings[`${service.toUpperCase()}_DATABASE_URL`], join(folder, unique('dump'))];
    await run('pg_dump', '--format=custom', `--file=${file}`, `--dbname=${url}`);
    return async () => {
      await recado.api.settled();
      await recado.deployment.kill(service);
      await run(
        'pg_restore',
        '--clean',
        '--if-exists',
        '--no-owner',
        '--single-transaction',
        `--dbname=${url}`,
        file,
      );
      await recado.deployment.startMissing();
    };
  }

  test('the agent runs no tool again, and has what happened since, a deletion included', async () => {
    const [inTurn, deleted, later] = [newSession(), newSession(), newSession()];
    await recado.api.say(deleted.path, 'oi');
    let restore = () => {};
    recado.gemini.script = async (asked) => {
      if (asked.results.length === 0) restore = await dump('agent');
      return callsOnce('poll')(asked);
    };
    await recado.api.say(inTurn.path, 'cobre');
    recado.gemini.script = () => say('ok');
    await recado.api.say(later.path, 'depois');
    await recado.api.request('DELETE', deleted.path);
    recado.gemini.asked.length = 0;
    await restore();

    const lastWords = async ({ path }) => (await recado.api.get(path)).events.at(-1).content.parts[0].text;
    await until(
      'it has caught up',
      async () => (await lastWords(inTurn)) === 'Pronto.' && (await lastWords(later)) === 'ok',
    );
    await recado.api.settled();
    expect((await recado.api.request('GET', deleted.path)).status).toBe(404);
    expect([recado.runsIn(inTurn).length, recado.gemini.asked]).toEqual([1, []]);
  });

  test('ingest gives no old number or generation again, and learns the outcome that it lacks', async () => {
    const [erased, longer, inTurn] = [newSession(), newSession(), newSession()];
    for (const { path } of [erased, longer]) await recado.api.say(path, 'segredo', 'first');
    let restore = () => {};
    recado.gemini.script = async ({ message }) => {
      if (message === 'dump') restore = await dump('ingest');
      return say('ok');
    };
    await recado.api.say(inTurn.path, 'dump', 'm');
    await recado.api.say(longer.path, 'dois');
    await recado.api.request('DELETE', erased.userPath);
    await restore();

    expect((await recado.api.request('GET', `${erased.path}/messages/first`)).status).toBe(404);
    expect(await recado.api.say(erased.path, 'oi')).toMatchObject({ seq: 1, status: 'answered' });
    expect(await recado.api.say(longer.path, 'três')).toMatchObject({ seq: 3, status: 'answered' });
    expect((await recado.api.get(`${inTurn.path}/messages/m?wait=30`)).status).toBe('answered');
  });

  test('memory has what was archived since, and nothing of a user who was erased since', async () => {
    const [erased, later] = [newSession(), newSession()];
    await recado.api.say(erased.path, 'abacaxi');
    await recado.api.finish(erased.path);
    const restore = await dump('memory');
    await recado.api.say(later.path, 'abacaxi');
    await recado.api.finish(later.path);
    await recado.api.request('DELETE', erased.userPath);
    await restore();

    await until(
      'it has caught up',
      async () => (await recado.api.search(later.memory, 'abacaxi')).memories.length > 0,
    );
    await recado.api.settled();
    expect(await placesHolding(recado.deployment, erased.user)).toEqual([]);
  });
});
