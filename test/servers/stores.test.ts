// What only the servers themselves can show: adoption of a table, erasure and retention.
import { fileURLToPath } from 'node:url';
import { hasServers, RecadoProcess, unique, until } from '@recado/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run } from '../behaviour/command.ts';
import { newSession, textEvent, useRecado } from '../behaviour/recado.ts';
import { placesHolding, query } from '../behaviour/stores.ts';

const config = fileURLToPath(new URL('../fixtures/retention.config.mjs', import.meta.url));

const THEIR_TABLE = {
  mysql: `create table agent_memories (
    id bigint auto_increment primary key, app_name varchar(255) not null, user_id varchar(255) not null,
    session_id varchar(255) not null, content text not null, text_content text, tenant varchar(9) not null,
    created_at timestamp default current_timestamp, index by_user (app_name, user_id), fulltext (text_content))`,
  postgres: `create table agent_memories (
    id serial primary key, app_name varchar(50) not null, user_id varchar(50) not null,
    session_id varchar(50) not null, content text not null, tenant text not null, created_at timestamp default now())`,
};

const theirRow = (app, user, session, content, createdAt = "'2020-01-02 03:04:05'") => `
  insert into agent_memories (app_name, user_id, session_id, content, tenant, created_at)
  values ('${app}', '${user}', '${session}', '${content}', 'acme', ${createdAt})`;

const THEIR_EVENTS = JSON.stringify([
  {
    author: 'shop',
    content: { parts: [{ function_response: { name: 'busca', response: { cor_base: 'grená' } } }] },
  },
]);

describe.skipIf(!hasServers).each(['mysql', 'postgres'])('with memory on %s', (memoryOn) => {
  const settings = { RECADO_API_KEYS: 'api-secret', RECADO_ADMIN_KEY: 'admin-key' };
  const recado = useRecado('real servers', {
    config,
    settings,
    memoryOn,
    processes: [['ingest', 'agent'], ['embedding']],
  });
  let memory: RecadoProcess;
  const newMemory = () => new RecadoProcess(['serve', 'memory'], recado.deployment.settings);
  async function startMemory() {
    memory = newMemory();
    await memory.ready();
  }

  const sql = (...statements) => query(recado.deployment.settings.MEMORY_DATABASE_URL, ...statements);
  const holding = (...words) => placesHolding(recado.deployment, ...words);
  const found = async (ids, word) => (await recado.api.search(newSession(ids).memory, word)).memories;
  const exported = async (ids) => (await recado.api.get(`${newSession(ids).userPath}/export`)).sessions;
  async function reindex() {
    const { status } = await recado.api.request('POST', '/v1/admin/reindex', undefined, {
      authorization: 'Bearer admin-key',
    });
    expect(status).toBe(202);
    expect((await recado.api.settled()).deadLetters).toBe(0);
  }

  beforeAll(async () => {
    await sql(THEIR_TABLE[memoryOn], 'create unique index one_each on agent_memories (user_id, session_id)');
    await expect(newMemory().ready()).rejects.toThrow(/cannot be adopted.*one_each/);
    await sql(
      `drop index one_each ${memoryOn === 'mysql' ? 'on agent_memories' : ''}`,
      memoryOn === 'mysql' ? "set time_zone = '+00:00'" : 'select 1',
      theirRow('shop', 'ana', 'events', THEIR_EVENTS),
      theirRow('shop', 'ana', 'plain', 'Prefere camurça.'),
      theirRow('shop', 'ANA', '', 'Prefere lona.'),
    );
    await startMemory();
  });
  afterAll(() => memory?.kill());

  test('an adopted table is exported at once, searched after a reindex, and takes large rows', async () => {
    const plain = { author: 'system', content: { parts: [{ text: 'Prefere camurça.' }] } };
    expect(await exported({ user: 'ana' })).toMatchObject([
      {
        id: 'events',
        events: [{ content: { parts: [{ functionResponse: { response: { cor_base: 'grená' } } }] } }],
      },
      { id: 'plain', events: [plain] },
    ]);

    expect((await recado.api.request('POST', '/v1/admin/reindex')).status).toBe(401);
    expect((await run(recado.deployment, ['reindex'])).code).toBe(0);
    await reindex();
    expect(await found({ user: 'ana' }, 'camurca')).toMatchObject([
      { ...plain, timestamp: '2020-01-02T03:04:05.000Z' },
    ]);
    expect(await found({ user: 'ana' }, 'grena')).toHaveLength(1);
    expect([await found({ user: 'ana' }, 'lona'), await found({ user: 'ANA' }, 'lona')]).toMatchObject([
      [],
      [{}],
    ]);

    const large = newSession({ user: 'u'.repeat(255) });
    await recado.api.request('POST', large.memory, { id: 's', events: [textEvent('🙂 '.repeat(20_000))] });
    await recado.api.settled();
    expect((await exported(large))[0].events).toHaveLength(1);
    expect(await sql("select id from agent_memories where tenant = 'acme'")).toMatchObject([{ length: 3 }]);
  });

  test('erasure takes rows that were never indexed, and a reindex keeps only those written since', async () => {
    const { user, userPath } = newSession();
    await sql(theirRow('shop', user, 's', 'antigo'), theirRow('shop', user.toUpperCase(), 's', 'vizinho'));
    await recado.api.request('DELETE', userPath);
    await recado.api.settled();
    await sql(theirRow('shop', user, 's', 'recente'));
    await reindex();

    expect(await holding('antigo')).toEqual([]);
    expect(await found({ user }, 'recente')).toHaveLength(1);
    expect(await found({ user: user.toUpperCase() }, 'vizinho')).toHaveLength(1);
  });

  test.runIf(memoryOn === 'mysql')(
    'nothing holds an erased user, though memory was stopped and an embedding was in flight',
    async () => {
      const { api, gemini } = recado;
      const [erased, bystander, secret] = [newSession(), newSession(), unique('segredo').replace('_', '')];
      for (const { path } of [erased, bystander]) {
        await api.request('PUT', path, { state: { 'user:word': path === erased.path ? secret : '' } });
        await api.say(path, path === erased.path ? secret : 'testemunha');
        await api.finish(path);
      }
      const embedding = recado.deployment.processes.get('embedding').child;
      const inFlight = new Promise((resolve) => {
        gemini.embedder = (vectors) => {
          gemini.embedder = (later) => later;
          resolve(embedding.kill('SIGSTOP'));
          return vectors;
        };
      });
      const remember = (text) =>
        api.request('POST', erased.memory, { id: erased.id, state: { secret }, events: [textEvent(text)] });
      await remember(`${secret} em voo`);
      await inFlight;
      await memory.kill();
      await remember(`${secret} na fila`);
      await until('the import waits in NATS', async () => (await holding(secret)).includes('recado-memory'));
      expect(await holding(secret)).toEqual(
        expect.arrayContaining(['agent_events', 'agent_memories', 'embedding_inbox']),
      );

      await api.request('DELETE', erased.userPath);
      await until('only the stopped services hold the text', async () =>
        (await holding(secret)).every((place) => /^memory_|^embedding_|^agent_memories$/.test(place)),
      );
      embedding.kill('SIGCONT');
      await startMemory();
      await api.settled();

      // The event `user.erased` names them.
      expect([await holding(secret, erased.id), await holding(erased.user)]).toEqual([[], ['ingest_events']]);
      expect(await found(bystander, 'testemunha')).toHaveLength(1);
      expect((await api.request('DELETE', '/v1/apps/shop/users/')).status).toBe(400);
    },
  );

  test("an app's old sessions leave every store, and nobody else's do", async () => {
    const { api } = recado;
    const [brief, kept, secret] = [
      newSession({ app: 'brief' }),
      newSession(),
      unique('fugaz').replace('_', ''),
    ];
    await sql(theirRow('yearly', 'eva', 's', 'caducado'), theirRow('yearly', 'eva', 's', 'vigente', 'now()'));
    await api.request('POST', brief.memory, {
      id: unique('import'),
      state: { secret },
      events: [textEvent(secret)],
    });
    await api.request('PUT', brief.path, { state: { 'user:word': secret } });
    await Promise.all([api.say(brief.path, secret), api.say(kept.path, 'duradouro')]);
    await Promise.all([api.finish(brief.path), api.finish(kept.path)]);

    await expect
      .poll(() => holding(secret, brief.user, brief.id, 'caducado'), { interval: 500, timeout: 50_000 })
      .toEqual([]);
    expect(await exported({ app: 'yearly', user: 'eva' })).toMatchObject([
      { events: [{ content: { parts: [{ text: 'vigente' }] } }] },
    ]);
    expect(await found(kept, 'duradouro')).toHaveLength(1);
    expect((await api.say(brief.path, 'voltei')).status).toBe('answered');
  });
});
