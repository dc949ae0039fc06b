// Each service in turn is put back to a real dump, while the others go on.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findMysqlClient } from '@recado/infra';
import { hasServers, say, sharedServers, unique, until } from '@recado/testing';
import { describe, expect, test } from 'vitest';
import { callsOnce, newSession, obeys, order, useRecado } from '../behaviour/recado.ts';
import { placesHolding } from '../behaviour/stores.ts';

const run = (folder, program, ...args) => promisify(execFile)(join(folder, program), args);

async function dumpPostgres(url, file) {
  const bin = dirname(sharedServers().programs.postgres);
  await run(bin, 'pg_dump', '--format=custom', `--file=${file}`, `--dbname=${url}`);
  const flags = ['--clean', '--if-exists', '--no-owner', '--single-transaction'];
  return () => run(bin, 'pg_restore', ...flags, `--dbname=${url}`, file);
}

async function dumpMysql(url, file) {
  const [bin, { hostname, port, pathname }] = [await findMysqlClient(), new URL(url)];
  const database = [
    '--no-defaults',
    `--host=${hostname}`,
    `--port=${port}`,
    '--user=root',
    pathname.slice(1),
  ];
  await run(
    bin,
    'mysqldump',
    ...database,
    '--single-transaction',
    '--set-gtid-purged=OFF',
    `--result-file=${file}`,
  );
  return () => run(bin, 'mysql', ...database, '--commands', `--execute=source ${file}`);
}

describe.skipIf(!hasServers)('after a restore from a backup', () => {
  const recado = useRecado('real servers', {
    processes: [['ingest'], ['agent'], ['memory', 'embedding']],
  });

  /** Gives the function that restores it. */
  async function dump(service) {
    const { settings, folder } = recado.deployment;
    const [url, file] = [settings[`${service.toUpperCase()}_DATABASE_URL`], join(folder, unique('dump'))];
    const load = await (url.startsWith('mysql:') ? dumpMysql : dumpPostgres)(url, file);
    return async () => {
      await recado.api.settled();
      await recado.deployment.kill(service);
      await load();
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

  test('ingest gives no old number or generation again, learns the outcome that it lacks, and a second yes runs nothing', async () => {
    const [erased, longer, inTurn] = [newSession(), newSession(), newSession()];
    for (const { path } of [erased, longer]) await recado.api.say(path, 'segredo', 'first');
    const guest = newSession({ app: 'hotel' });
    recado.gemini.script = obeys;
    const [{ id }] = (await recado.api.say(guest.path, order('refund', { amount: 500 }))).waitingFor;
    const approve = () =>
      recado.api.request('POST', `/v1/apps/hotel/approvals/${id}?wait=30`, { approved: true });
    let restore = () => {};
    recado.gemini.script = async ({ message }) => {
      if (message === 'dump') restore = await dump('ingest');
      return say('ok');
    };
    await recado.api.say(inTurn.path, 'dump', 'm');
    await recado.api.say(longer.path, 'dois');
    await approve();
    await recado.api.request('DELETE', erased.userPath);
    await restore();

    expect((await recado.api.request('GET', `${erased.path}/messages/first`)).status).toBe(404);
    expect(await recado.api.say(erased.path, 'oi')).toMatchObject({ seq: 1, status: 'answered' });
    expect(await recado.api.say(longer.path, 'três')).toMatchObject({ seq: 3, status: 'answered' });
    expect((await recado.api.get(`${inTurn.path}/messages/m?wait=30`)).status).toBe('answered');
    expect((await approve()).body).toMatchObject({ status: 'answered', reply: { text: 'ok' } });
    expect(recado.runsIn(guest)).toHaveLength(1);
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
    // The event `user.erased` names them.
    expect(await placesHolding(recado.deployment, erased.user)).toEqual(['ingest_events']);
  });

  test('a photo has one lasting copy in each service, and memory gets it again even if its log was deleted', async () => {
    const restore = await dump('memory');
    const sessions = [newSession(), newSession()];
    const photos = sessions.map(() => randomBytes(300_000).toString('base64'));
    for (const [at, { path }] of sessions.entries()) {
      const parts = [{ text: 'abacaxi' }, { inlineData: { mimeType: 'image/png', data: photos[at] } }];
      await recado.api.request('POST', `${path}/messages?wait=30`, { parts });
      await recado.api.finish(path);
    }
    await recado.api.request('DELETE', sessions[1].path);
    const places = async (photo) => (await placesHolding(recado.deployment, photo.slice(0, 99))).sort();
    expect(await places(photos[0])).toEqual(['agent_events', 'agent_memories', 'ingest_inputs']);
    await restore();

    for (const [at, { memory }] of sessions.entries()) {
      const hit = await until(
        'it has caught up',
        async () => (await recado.api.search(memory, 'abacaxi')).memories[0],
      );
      expect(hit.content.parts[1].inlineData.data).toBe(photos[at]);
    }
  });
});
