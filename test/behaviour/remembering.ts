import { say, unique, until, withoutNotes } from '@recado/testing';
import { createConnection } from 'mysql2/promise';
import { expect, test } from 'vitest';
import { callsOnce, newSession, textEvent } from './recado.ts';

export function remembering(recado) {
  async function shopAndFinish(session) {
    recado.gemini.script = callsOnce('busca_produtos_tool', { query: 'nike' }, 'Achei um par.');
    await recado.api.say(session.path, 'me mostre o que tem');
    await recado.api.finish(session.path);
  }

  async function remember(session, ...events) {
    const { status } = await recado.api.request('POST', session.memory, { id: session.id, events });
    expect(status).toBe(202);
    await recado.api.settled();
  }

  const found = async (session, query) => (await recado.api.search(session.memory, query)).memories;

  test.concurrent('a new session finds what only a tool returned, typed without accents; another user finds nothing', async () => {
    const first = newSession();
    await shopAndFinish(first);

    const [hit] = await found(first, 'tenis relampago cortica');
    expect(hit).toMatchObject({
      sessionId: first.id,
      author: 'shop',
      text: expect.stringContaining('Tênis Relâmpago'),
    });
    expect(hit.content.parts[0].functionResponse.name).toBe('busca_produtos_tool');
    expect(hit.text).toContain('busca_produtos_tool(query: nike)');
    expect(Math.abs(Date.parse(hit.timestamp) - Date.now())).toBeLessThan(3_600_000);

    recado.gemini.script = callsOnce('load_memory', { query: 'relampago' });
    await recado.api.say(newSession({ user: first.user }).path, 'aquele de cortica');
    const { request, results } = recado.gemini.asked.at(-1);
    expect(request.contents[0].parts[0].text).toContain('Tênis Relâmpago');
    expect(withoutNotes(request)[0].parts).toEqual([{ text: 'aquele de cortica' }]);
    expect(results[0].memories[0].text).toContain('Tênis Relâmpago');

    for (const user of [`${first.user}0`, first.user.toUpperCase(), `${first.user} `]) {
      await recado.api.say(newSession({ user }).path, 'aquele de cortica');
      expect(JSON.stringify(recado.gemini.asked.at(-1).request)).not.toContain('Relâmpago');
    }
    expect(await found(newSession({ app: 'hasty', user: first.user }), 'relampago')).toEqual([]);
  });

  test('each finish archives only the new events, whole', async ({ skip }) => {
    const url = recado.deployment.settings.MEMORY_DATABASE_URL;
    skip(!url?.startsWith('mysql'), 'the archive is read from MySQL');
    const session = newSession();
    await shopAndFinish(session);
    await recado.api.finish(session.path);
    await recado.api.say(session.path, 'obrigado');
    await recado.api.finish(session.path);

    const mysql = await createConnection(url);
    const [[latest]] = await mysql.query(`
      SELECT session_id, LENGTH(content) as json_size, LENGTH(text_content) as text_size, event_count
      FROM agent_memories ORDER BY created_at DESC LIMIT 1`);
    const [rows] = await mysql.query('select * from agent_memories where session_id = ? order by id', [
      session.id,
    ]);
    await mysql.end();

    expect(latest).toMatchObject({ session_id: session.id, event_count: 4 });
    expect(latest.json_size).toBeGreaterThan(latest.text_size);
    expect(rows).toHaveLength(2);
    expect(rows[0].text_content).toContain('Tênis Relâmpago');
    expect(rows.flatMap(({ content }) => JSON.parse(content))).toEqual(
      (await recado.api.get(session.path)).events,
    );
  });

  test.concurrent('adding a session twice changes nothing', async () => {
    const session = newSession();
    const events = [
      textEvent('calço quarenta e dois'),
      { author: 'user', content: { parts: [{ text: 'calço bem' }] } },
    ];
    await Promise.all([remember(session, ...events), remember(session, ...events)]);
    expect(await found(session, 'calco')).toHaveLength(2);
  });

  test.concurrent('thoughts and recalled text are not indexed', async () => {
    const session = newSession();
    const recalled = { functionResponse: { name: 'load_memory', response: { memories: ['abacaxi'] } } };
    const parts = [{ text: 'abacaxi', thought: true }, recalled, { text: 'melancia' }];
    await remember(session, textEvent('', { content: { role: 'model', parts } }));

    expect(await found(session, 'abacaxi')).toEqual([]);
    expect(await found(session, 'melancia')).toHaveLength(1);
  });

  test.concurrent('a silent session finishes by itself', async () => {
    const session = newSession({ app: 'hasty' });
    await recado.api.say(session.path, 'gosto de jabuticaba');
    await until('it is in memory', async () => (await found(session, 'jabuticaba')).length === 1);
  });

  test.concurrent('vectors find what shares no word with the query', async () => {
    const session = newSession();
    await remember(session, textEvent('quero reembolso'), textEvent('bom dia'));

    const { mode, memories } = await recado.api.search(session.memory, 'refund');
    expect(mode).toBe('hybrid');
    expect(memories.map(({ text }) => text)).toEqual(['quero reembolso']);
  });

  test.each([
    ['fails', () => 503],
    ['returns no vectors', () => []],
    ['returns empty vectors', (vectors) => vectors.map(() => [])],
  ])('when the embedder %s, the FAQ is found by keywords, and its vectors heal', async (_name, embedder) => {
    const knowledge = `/v1/apps/${unique('hotel')}/knowledge`;
    const before = (await recado.api.settled()).vectors;
    recado.gemini.embedder = embedder;

    const written = await recado.api.request('PUT', `${knowledge}/suite`, {
      title: 'Suíte Alexa',
      text: 'Tem hidromassagem.',
    });
    expect(written.status).toBe(202);
    expect(await recado.api.settled()).toMatchObject({
      deadLetters: 0,
      vectors: { real: before.real, fallback: 1 },
    });
    expect(await recado.api.search(knowledge, 'suite alexa')).toMatchObject({
      mode: 'keyword',
      results: [{ docId: 'suite', title: 'Suíte Alexa' }],
    });
    expect((await recado.api.search(knowledge, 'qual é a capital da França?')).results).toEqual([]);

    recado.gemini.embedder = (vectors) => vectors;
    await until(
      'the vector is real',
      async () => (await recado.api.get('/v1/status')).vectors.fallback === 0,
    );
    expect((await recado.api.search(knowledge, 'suite alexa')).mode).toBe('hybrid');
    expect(await recado.api.search(knowledge, 'qual é a capital da França?')).toEqual({
      mode: 'hybrid',
      results: [],
    });
  });

  test.concurrent('faq_lookup finds the knowledge in the config', async () => {
    await recado.api.settled();
    recado.gemini.script = ({ results }) =>
      results.length === 0
        ? callsOnce('faq_lookup', { query: 'horario' })({ results })
        : say(results[0].results[0].text);
    expect((await recado.api.say(newSession().path, 'que horas abre?')).reply.text).toContain(
      'Abrimos às nove.',
    );
  });

  test("a document's last version wins, deletions included", async () => {
    const knowledge = `/v1/apps/${unique('hotel')}/knowledge`;
    const before = (await recado.api.settled()).vectors;
    const texts = async () => (await recado.api.search(knowledge, 'versão')).results.map(({ text }) => text);

    for (const n of [1, 2, 3]) await recado.api.request('PUT', `${knowledge}/doc`, { text: `versão ${n}` });
    expect((await recado.api.settled()).vectors.real).toBe(before.real + 1);
    expect(await texts()).toEqual(['versão 3']);

    await recado.api.request('DELETE', `${knowledge}/doc`);
    expect((await recado.api.settled()).vectors).toEqual(before);
    expect(await texts()).toEqual([]);
  });

  test('an erased user is gone, work in flight included, and can start afresh', async () => {
    const [erased, bystander] = [newSession(), newSession()];
    await shopAndFinish(bystander);
    const before = (await recado.api.settled()).vectors;
    await shopAndFinish(erased);
    const gate = unique('gate');
    recado.gemini.script = callsOnce('slow_write', { gate });
    await recado.api.request('POST', `${erased.path}/messages`, { id: 'm', text: 'em voo' });
    await until('the tool is running', () => recado.runsIn(erased).length === 2);

    await recado.api.request('DELETE', erased.userPath);
    expect((await recado.api.settled()).vectors).toEqual(before);
    recado.open(gate);

    expect(await found(erased, 'relampago')).toEqual([]);
    expect((await recado.api.request('GET', erased.path)).status).toBe(404);
    expect(await found(bystander, 'relampago')).toHaveLength(1);
    recado.gemini.script = () => say('Prazer.');
    expect(await recado.api.say(erased.path, 'sou novo', 'm')).toMatchObject({
      seq: 1,
      reply: { text: 'Prazer.' },
    });
    expect((await recado.api.get(erased.path)).events).toHaveLength(2);
  });
}
