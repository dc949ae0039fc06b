// From `recado dev` to one Postgres, a deploy there, and the step to separate workers.
import { join } from 'node:path';
import { natsServer, redisServer, vectorDatabase } from '@recado/infra';
import { Api, call, RecadoProcess, say, sharedServers, unique, until } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { EmbeddedPostgres } from '../../packages/platform/src/database/pglite.ts';
import { callsOnce, newSession, useRecado } from '../behaviour/recado.ts';
import { query } from '../behaviour/stores.ts';
import { printedBy, useScratch } from './scratch.ts';

const DATABASE_URL = await vectorDatabase(sharedServers().postgres, unique('test'));
const keep = useScratch();
const recado = useRecado('embedded');
const move = () => printedBy(['move', '--to', DATABASE_URL], recado.deployment.settings);

async function serve(services = ['all'], more = {}) {
  const copy = new RecadoProcess(['serve', ...services], {
    ...recado.deployment.settings,
    DATABASE_URL,
    ...more,
  });
  onTestFinished(() => copy.kill());
  return { copy, api: new Api(await copy.ready()) };
}

const SHAPE = `
  select concat_ws(' ', table_name, column_name, udt_name, character_maximum_length, collation_name, is_nullable,
    column_default, is_identity) as part from information_schema.columns where table_schema = 'public'
  union all select indexdef from pg_indexes where schemaname = 'public'
  union all select pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace and contype <> 'n'
  union all select pg_get_triggerdef(oid) from pg_trigger where not tgisinternal and tgrelid::regclass::text not like 'bullmq%'`;

/** Its shape, and a digest of each table's rows. */
async function contentsOf(rowsOf) {
  const contents = (await rowsOf(SHAPE)).map(({ part }) => part);
  for (const { tablename } of await rowsOf(`select tablename from pg_tables where schemaname = 'public'`)) {
    const digest = `select md5(string_agg(md5(t::text), '' order by md5(t::text) collate "C")) from ${tablename} t`;
    contents.push(`${tablename}: ${(await rowsOf(digest))[0].md5}`);
  }
  return contents.sort();
}

test('a move copies every table, and sessions, memory and a turn in flight go on', async () => {
  const { api, gemini, deployment } = recado;
  const [past, live, running] = [newSession(), newSession(), newSession()];
  gemini.script = callsOnce('large', { bytes: 300_000 });
  await api.say(past.path, 'um "tênis", (preto) \\ {42}');
  await api.finish(past.path);
  gemini.script = callsOnce('set_state', { 'user:size': 41 });
  await api.say(live.path, 'calço 41');
  gemini.script = callsOnce('slow_read', { gate: 'moved' });
  await api.request('POST', `${running.path}/messages`, { id: 'm', text: 'devagar' });
  await until('the tool is running', () => recado.runsIn(running).length === 1);
  const [found, { vectors }] = [await api.search(past.memory, 'agulha'), await api.get('/v1/status')];
  expect(await move()).toEqual({ code: 1, text: expect.stringContaining('Another Recado is using') });
  await deployment.kill();

  const folder = join(deployment.settings.RECADO_DATA_DIR, 'postgres');
  const source = await EmbeddedPostgres.open(folder);
  await source.pglite.exec(`
    create index a_graph on embedding_vectors using hnsw ((embedding::halfvec(1536)) halfvec_ip_ops) where in_graph`);
  const before = await contentsOf(async (text) => (await source.pglite.query(text)).rows);
  await source.close();
  expect(await move()).toEqual({ code: 0, text: expect.stringMatching(/^Copied [\d,]+ rows/) });
  expect(await contentsOf(async (text) => (await query(DATABASE_URL, text))[0])).toEqual(before);
  expect(await move()).toEqual({ code: 1, text: expect.stringContaining('is not empty') });

  recado.open('moved');
  const { api: moved } = await serve();
  expect((await moved.get('/v1/status')).vectors).toEqual(vectors);
  expect(await moved.search(past.memory, 'agulha')).toEqual(found);
  expect((await moved.get(`${running.path}/messages/m?wait=60`)).status).toBe('answered');
  gemini.script = () => say('ok');
  await moved.say(newSession({ user: live.user }).path, 'e agora?');
  expect(JSON.stringify(gemini.asked.at(-1).request.systemInstruction)).toContain('Size: 41');
  expect((await moved.say(live.path, 'continuo')).seq).toBe(2);
  await moved.finish(live.path);
  expect((await moved.search(live.memory, 'continuo')).memories).not.toEqual([]);
});

test('two copies that overlap answer each message once and in order, and one takes over from the other', async () => {
  await recado.deployment.kill();
  const [old, next] = await Promise.all([serve(), serve()]);
  const sessions = Array.from({ length: 8 }, () => newSession());
  const texts = ['1', '2', '3', '4', '5', '6'];
  recado.gemini.script = ({ message, results }) =>
    results.length === 0 ? call('add_to_cart', { item: message }) : say(`did ${message}`);

  for (const [at, text] of texts.entries()) {
    const send = ({ api }, { path }) => api.request('POST', `${path}/messages`, { id: text, text });
    await Promise.all(
      sessions.flatMap((session) => [old, next].slice(0, 1 + (at % 2)).map((to) => send(to, session))),
    );
  }
  expect(await old.copy.kill('SIGTERM')).toBe(0);

  await next.api.settled();
  for (const session of sessions) {
    expect((await next.api.get(session.path)).state.cart).toEqual(texts);
    expect(recado.runsIn(session)).toHaveLength(texts.length);
    expect((await next.api.get(`${session.path}/messages/6`)).reply.text).toBe('did 6');
  }
});

test("a copy can cancel the other's turn, and wait for its outcome", async () => {
  await recado.deployment.kill();
  const [{ api: old }, { path, ...session }] = [await serve(), newSession()];
  recado.gemini.script = callsOnce('slow_write', { gate: 'cancelled' });
  await old.request('POST', `${path}/messages`, { id: 'm', text: 'devagar' });
  await until('the tool is running', () => recado.runsIn(session).length === 1);

  const { api: next } = await serve();
  await next.request('POST', `${path}/cancel`);
  await until(
    'the agent has it',
    async () => (await query(DATABASE_URL, 'select from agent_sessions where cancelled_up_to > 0'))[0].length,
  );
  recado.open('cancelled');

  expect((await next.get(`${path}/messages/m?wait=60`)).status).toBe('cancelled');
  expect(recado.runsIn(session)).toHaveLength(1);
});

test('with NATS_URL and REDIS_URL added, separate workers take up what one process left', async () => {
  await recado.deployment.kill();
  const [{ api, copy }, { path, ...session }] = [await serve(), newSession()];
  recado.gemini.script = callsOnce('slow_read', { gate: 'stepped up' });
  for (const id of ['running', 'waiting']) await api.request('POST', `${path}/messages`, { id, text: id });
  await until('the tool is running', () => recado.runsIn(session).length === 1);
  await copy.kill('SIGTERM');
  recado.open('stepped up');

  const [nats, redis] = await keep(
    Promise.all([natsServer, redisServer].map((start) => start(sharedServers().programs))),
  );
  const brokers = { NATS_URL: `nats://127.0.0.1:${nats.port}`, REDIS_URL: `redis://127.0.0.1:${redis.port}` };
  const [ingest] = await Promise.all([
    serve(['ingest'], brokers),
    serve(['agent', 'memory', 'embedding', 'reports'], brokers),
  ]);
  for (const id of ['running', 'waiting'])
    expect((await ingest.api.get(`${path}/messages/${id}?wait=60`)).status).toBe('answered');
});
