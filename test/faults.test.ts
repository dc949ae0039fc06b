// Faults that take a hand in the servers to bring about: held locks, lost rows, a clock that is moved on.
import { once } from 'node:events';
import { connect } from 'node:net';
import { fileURLToPath } from 'node:url';
import { sessionKey, userKey } from '@recado/contracts';
import { call, hasServers, say, unique, until, WebhookStandIn } from '@recado/testing';
import pg from 'pg';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../packages/platform/src/database/postgres.ts';
import { prune } from '../packages/platform/src/work/prune.ts';
import { inputTables } from '../services/ingest/src/inputs/tables.ts';
import { run } from './behaviour/command.ts';
import { newSession, useRecado } from './behaviour/recado.ts';
import { placesHolding, query } from './behaviour/stores.ts';

const webhook = await WebhookStandIn.start();
afterAll(() => webhook.close());

describe.skipIf(!hasServers)('faults', () => {
  const recado = useRecado('real servers', {
    config: fileURLToPath(new URL('fixtures/faults.config.mjs', import.meta.url)),
    processes: [['ingest', 'agent', 'embedding', 'dashboard'], ['memory']],
    memoryOn: 'postgres',
    settings: webhook.settings,
  });
  const urlOf = (service) => recado.deployment.settings[`${service.toUpperCase()}_DATABASE_URL`];
  const inDatabase = async (service, ...statements) => (await query(urlOf(service), ...statements)).at(-1);
  const laneOf = (session) => sessionKey({ ...session, session: session.id });
  const send = ({ path }, id, text = id) => recado.api.request('POST', `${path}/messages`, { id, text });
  const outcomeOf = ({ path }, id) => recado.api.get(`${path}/messages/${id}?wait=60`);
  const postedFor = ({ id }) => webhook.received.filter(({ data }) => data.sessionId === id);
  const problemOf = (kind) =>
    until(`there is a ${kind} problem`, async () =>
      (await recado.api.get('/v1/status')).problems.find((one) => one.kind === kind),
    );

  async function dashboard(method, path) {
    const url = /The dashboard is at (\S+)/.exec(recado.deployment.logs)[1];
    const response = await fetch(url + path, { method });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  }
  const jobsOf = async ({ id }) => (await dashboard('GET', `/api/jobs?text=${id}`)).body.jobs;
  const jobIn = (state, session) =>
    until(`a job is ${state}`, async () => (await jobsOf(session)).find((job) => job.state === state));
  const press = (button, { queue, id }) => dashboard('PUT', `/queues/api/queues/${queue}/${id}/${button}`);

  /** Holds a transaction open until the test ends or lets it go. Gives the count of those who wait for a lock. */
  async function holding(service, statement) {
    const db = new pg.Client(urlOf(service));
    await db.connect();
    onTestFinished(() => db.end());
    await db.query(`begin; ${statement}`);
    const waiting =
      "select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    return {
      waitedForBy: (count) =>
        until('the lock is waited for', async () => (await inDatabase(service, waiting)).length >= count),
      letGo: () => db.query('commit'),
    };
  }

  test('an idle stream gets an event whose notice was lost', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'oi');
    const { body } = await fetch(`${recado.api.url}${session.path}/stream`);
    let read = '';
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      read += text;
      if (read.includes('unannounced')) break;
      if (!text.includes('id: 2')) continue;
      await inDatabase(
        'agent',
        `insert into agent_events values ('${laneOf(session)}', 3, 0, '{"id":"unannounced","author":"user","timestamp":1}')`,
        `update agent_sessions set last_seq = 3 where key = '${laneOf(session)}'`,
      );
    }
    expect(read).toContain('id: 3');
  });

  test('a job names its message, and is waiting, active, delayed and failed as its work is', async () => {
    const [session, gate] = [newSession(), unique('gate')];
    recado.gemini.script = ({ results }) =>
      results.length > 0 ? { status: 429, retryDelay: '600s' } : call('slow_write', { gate });
    await dashboard('PUT', '/queues/api/queues/turns/pause');
    await send(session, 'm', 'segredo');
    const job = await jobIn('waiting', session);
    expect(job.title).toBe(`input.accepted · shop / ${session.user} / ${session.id} / m`);
    expect((await problemOf('queue')).detail).toContain('turns is paused');
    expect((await press('clean', job)).status).toBe(403);

    await dashboard('PUT', '/queues/api/queues/turns/resume');
    await jobIn('active', session);
    recado.open(gate);
    expect((await jobIn('delayed', session)).error).toContain('429');
    expect((await recado.api.request('GET', '/metrics')).text).toMatch(
      /recado_problems{service="agent",kind="model"} 1\n.*recado_problem_since_seconds{service="agent",kind="model"} \d/s,
    );

    recado.gemini.script = () => ({ status: 403, message: 'no billing' });
    await press('promote', job);
    expect(await jobIn('failed', session)).toMatchObject({
      id: job.id,
      error: expect.stringContaining('no billing'),
    });
    expect(
      (await placesHolding(recado.deployment, 'segredo')).filter((place) => place.startsWith('bull:')),
    ).toEqual([]);

    recado.gemini.script = () => say('Agora sim.');
    await dashboard('PUT', '/queues/api/queues/turns/retry/failed');
    await until('the user has an answer', () => postedFor(session).at(-1)?.data.reply.text === 'Agora sim.');
    expect(recado.runsIn(session)).toHaveLength(1);
    await until('the job names its retry', async () =>
      (await jobsOf(session)).some(({ id, title }) => id === job.id && title.includes('retried as retry-')),
    );
    await expect
      .poll(async () => (await recado.api.get('/v1/status')).problems, { timeout: 30_000 })
      .toEqual([]);
  });

  test.each([
    ['the user has withdrawn', 'messages'],
    ['a person has settled', 'replies'],
  ])('"Retry all" skips a request that %s', async (_name, route) => {
    const session = newSession();
    recado.gemini.script = ({ message }) => (message === 'refund' ? { status: 403 } : say('ok'));
    await recado.api.say(session.path, 'refund');
    const job = await jobIn('failed', session);
    await recado.api.request('POST', `${session.path}/${route}?wait=60`, { text: 'Never mind.' });
    await recado.api.say(newSession().path, 'this ends the problem');

    await dashboard('PUT', '/queues/api/queues/turns/retry/failed');
    await until('the job says so', async () =>
      (await jobsOf(session)).some(({ id, title }) => id === job.id && title.includes('skipped')),
    );
    await recado.api.settled();
    expect(recado.gemini.asked.filter(({ message }) => message === 'refund')).toHaveLength(1);
  });

  test("a failed message's claims outlast the time for a replay, since its retry needs them", async () => {
    const session = newSession();
    recado.gemini.script = ({ message }) => (message === 'fails' ? { status: 403 } : say('ok'));
    for (const text of ['fails', 'is answered']) await recado.api.say(session.path, text);
    await recado.api.settled();
    const ofSession = `session = '${laneOf(session)}'`;
    await inDatabase('ingest', `update ingest_inputs set accepted_at = 0 where ${ofSession}`);

    const db = openPostgres(urlOf('ingest'));
    onTestFinished(() => db.close());
    await prune({ service: 'ingest', db, tables: inputTables }, 1);

    expect(await inDatabase('ingest', `select seq::int from ingest_inputs where ${ofSession}`)).toEqual([
      { seq: 1 },
    ]);
  });

  test("a refused reply is a dead letter that names its message, and its job's Retry sends it", async () => {
    const session = newSession();
    webhook.trouble = () => ({ status: 410 });
    await recado.api.say(session.path, 'oi', 'm');
    const job = await jobIn('failed', session);
    expect((await recado.api.get('/v1/admin/dead-letters')).deadLetters).toMatchObject([
      { app: 'shop', user: session.user, session: session.id, messageId: 'm', error: job.error },
    ]);
    expect((await problemOf('channel')).detail).toContain('410');

    webhook.trouble = () => undefined;
    await press('retry', job);
    await until('it is sent', () => postedFor(session).length === 1);
    expect((await recado.api.settled()).deadLetters).toBe(0);
  });

  test('erasure removes jobs in every state', async () => {
    const done = newSession();
    const [failed, resting] = [newSession({ user: done.user }), newSession({ user: done.user })];
    recado.gemini.script = ({ message }) =>
      ({ done: say('ok'), failed: { status: 403 } })[message] ?? { status: 429, retryDelay: '600s' };
    await recado.api.say(done.path, 'done');
    await recado.api.say(failed.path, 'failed');
    await send(resting, 'resting');
    await jobIn('delayed', resting);

    await recado.api.request('DELETE', done.userPath);
    await recado.api.settled();
    // The event `user.erased` names them.
    expect(await placesHolding(recado.deployment, done.user)).toEqual(['ingest_events']);
  });

  test('the user is told of a long outage once, before the answer, and patience counts from the first failure', async () => {
    const session = newSession();
    await recado.api.say(newSession().path, "this ends an earlier test's outage");
    recado.gemini.script = () => ({ status: 503 });
    await dashboard('PUT', '/queues/api/queues/turns/pause');
    await send(session, 'm');
    await jobIn('waiting', session);
    const anHourOld =
      'replace(payload, substring(payload from \'"receivedAt":\\d+\'), \'"receivedAt":\' || received_at - 3600000)';
    await inDatabase(
      'agent',
      `update agent_inbox set payload = ${anHourOld} where lane = '${laneOf(session)}'`,
    );
    await dashboard('PUT', '/queues/api/queues/turns/resume');

    const moveClock = `update agent_inbox set away_since = least(away_since, ${Date.now() - 31_000}) where lane = '${laneOf(session)}' and away_since is not null`;
    await until(
      'the user is told',
      async () => (await inDatabase('agent', moveClock)) && postedFor(session).length > 0,
    );
    const asked = recado.gemini.asked.length;
    await until('the model has failed again', () => recado.gemini.asked.length > asked);
    recado.gemini.script = () => say('Pronto.');
    await outcomeOf(session, 'm');
    await recado.api.settled();

    expect(postedFor(session).map(({ type, data }) => [type, data.reply.text])).toEqual([
      ['reply.written', 'Um momento.'],
      ['message.ended', 'Pronto.'],
    ]);
    expect(recado.gemini.asked.at(-1).request.contents).toHaveLength(1);
  });

  test('finishing an idle session loses to an erasure that it races with', async () => {
    const [session, secret] = [newSession(), unique('segredo')];
    await recado.api.say(session.path, secret);
    await inDatabase(
      'agent',
      'create table brake (id int)',
      `
      create function brake() returns trigger language plpgsql as 'begin lock table brake in share mode; return null; end';
      create trigger brake after insert on agent_outbox execute function brake()`,
    );
    const brake = await holding('agent', 'lock table brake');
    await inDatabase('agent', `update agent_sessions set idle_at = 1 where key = '${laneOf(session)}'`);
    await brake.waitedForBy(1);
    await recado.api.request('DELETE', session.userPath);
    await brake.waitedForBy(2);
    await brake.letGo();

    await recado.api.settled();
    await inDatabase('agent', 'drop function brake cascade');
    expect(await placesHolding(recado.deployment, secret)).toEqual([]);
  });

  test('an erasure that takes long holds back no other user', async () => {
    const erased = newSession();
    await recado.api.say(erased.path, 'oi');
    const lock = await holding(
      'agent',
      `select 1 from agent_sessions where owner = '${userKey(erased)}' for update`,
    );
    await recado.api.request('DELETE', erased.userPath);
    await lock.waitedForBy(1);
    await send(erased, 'afresh');

    expect((await recado.api.say(newSession().path, 'oi')).status).toBe('answered');
    await lock.letGo();
    expect((await outcomeOf(erased, 'afresh')).status).toBe('answered');
  });

  test('a message that waits to be stored is dropped if its client leaves, and holds back no other user', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'oi');
    const lock = await holding(
      'ingest',
      `select 1 from ingest_sequences where owner = '${userKey(session)}' for update`,
    );
    const patient = send(session, 'patient');
    await lock.waitedForBy(1);

    const body = JSON.stringify({ id: 'impatient', text: 'oi' });
    const headers = `host: 127.0.0.1\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
    const impatient = connect(new URL(recado.api.url).port, '127.0.0.1').resume();
    impatient.write(`POST ${session.path}/messages HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
    expect((await recado.api.say(newSession().path, 'oi')).status).toBe('answered');
    await once(impatient.end(), 'close');
    await lock.letGo();
    await patient;

    expect((await recado.api.say(session.path, 'e agora?')).seq).toBe(3);
    await send(session, 'impatient', 'oi');
    expect(await outcomeOf(session, 'impatient')).toMatchObject({ seq: 4, status: 'answered' });
  });

  test('an agent that has lost a session asks for its earlier inputs, and runs none of them again', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'primeira');
    await inDatabase(
      'agent',
      ...['sessions', 'lanes', 'inbox'].map(
        (table) => `delete from agent_${table} where owner = '${userKey(session)}'`,
      ),
    );

    await recado.api.say(session.path, 'segunda');
    expect(recado.gemini.asked.map(({ request }) => request.contents.length)).toEqual([1, 3]);
  });

  test('a replay brings back no deleted session, though it was cancelled and handed off', async () => {
    const session = newSession();
    recado.gemini.script = () => call('slow_write', { gate: 'never' });
    await send(session, 'm');
    for (const control of ['cancel', 'handoff'])
      await recado.api.request('POST', `${session.path}/${control}`);
    await recado.api.settled();
    expect((await recado.api.request('DELETE', session.path)).status).toBe(204);

    for (const tables of [[], ['lanes', 'inbox']]) {
      await inDatabase(
        'agent',
        ...tables.map((table) => `delete from agent_${table} where owner = '${userKey(session)}'`),
      );
      expect((await run(recado.deployment, ['replay', 'agent', '--session', session.id])).stdout).toContain(
        'Replayed 4',
      );
      await recado.api.settled();
      expect((await recado.api.request('GET', session.path)).status).toBe(404);
    }
  });

  test("a replay of a session whose id several users have takes one user's, and must be told whose", async () => {
    const own = newSession();
    const other = newSession({ id: own.id });
    for (const { path } of [own, other, other]) await recado.api.say(path, 'oi');
    const replay = (...more) => run(recado.deployment, ['replay', 'agent', '--session', own.id, ...more]);
    expect((await replay()).stderr).toContain('Several users have a session');
    expect((await replay('--app', 'shop', '--user', other.user)).stdout).toContain('Replayed 2 records');
    const withoutApp = { service: 'agent', session: own.id, user: own.user };
    expect((await recado.api.request('POST', '/v1/admin/replay', withoutApp)).status).toBe(400);
  });

  test("an ADK run's outcome is not posted, and its temp: state reaches the model and is then in no store", async () => {
    const [session, secret] = [newSession(), unique('segredo')];
    await recado.api.request('PUT', session.path);
    const ids = { appName: 'shop', userId: session.user, sessionId: session.id };
    await recado.api.request('POST', '/run', {
      ...ids,
      newMessage: { parts: [{ text: 'oi' }] },
      stateDelta: { 'temp:token': secret, step: 1 },
    });
    await recado.api.settled();

    expect(recado.gemini.asked[0].request.systemInstruction.parts[0].text).toContain(secret);
    expect([postedFor(session), await placesHolding(recado.deployment, secret)]).toEqual([[], []]);
  });

  test("all knowledge comes back by itself after memory's database is lost, though no fact of it is left to replay", async () => {
    await recado.api.request('PUT', '/v1/apps/shop/knowledge/trocas', { text: 'A troca é em 30 dias.' });
    await recado.api.settled();
    await recado.deployment.kill('memory');
    expect((await problemOf('server')).detail).toContain('memory');
    await inDatabase('ingest', "delete from ingest_outbox where type = 'document.changed'");
    await inDatabase('memory', 'drop schema public cascade', 'create schema public');
    await recado.deployment.startMissing();

    const found = async () =>
      (await recado.api.search('/v1/apps/shop/knowledge', 'troca horario')).results
        .map(({ docId }) => docId)
        .sort();
    await expect.poll(found, { timeout: 60_000 }).toEqual(['horario', 'trocas']);
  });
});
