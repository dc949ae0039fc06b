import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession, textEvent } from './recado.ts';

const framesIn = ({ text }) => [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
const textIn = (event) => event.content.parts[0].text;

export function adkApi(recado) {
  async function started(body = {}) {
    const session = newSession();
    const user = `/apps/shop/users/${session.user}`;
    const created = await recado.api.request('POST', `${user}/sessions`, { sessionId: session.id, ...body });
    const run = (text, fields) => ({
      appName: 'shop',
      userId: session.user,
      sessionId: session.id,
      newMessage: { role: 'user', parts: [{ text }] },
      ...fields,
    });
    return { ...session, created, run, adkUser: user, adkPath: `${user}/sessions/${session.id}` };
  }

  test.concurrent("the secrets in auth data are stored, and left out of what ADK's routes return", async () => {
    const { api, gemini } = recado;
    const oauth2 = { client_id: 'shown', client_secret: 'hidden', accessToken: 'hidden' };
    const credential = { auth_type: 'oauth2', oauth2 };
    const asking = { name: 'adk_request_credential', id: 'c', args: { authConfig: { oauth2 } } };
    const event = textEvent('', {
      content: { role: 'model', parts: [{ functionCall: asking }] },
      actions: { requestedAuthConfigs: { c: { oauth2 } } },
    });
    const { created, run, path, adkPath } = await started({
      state: { credential, token: 'no secret' },
      events: [event],
    });
    gemini.script = callsOnce('echo', { value: credential });

    const answers = [
      created,
      await api.request('POST', '/run', run('oi')),
      await api.request('POST', '/run_sse', run('de novo')),
      await api.request('GET', adkPath),
    ];
    for (const { text } of answers)
      expect([text.includes('shown'), text.includes('hidden')]).toEqual([true, false]);
    expect(created.body.state.token).toBe('no secret');
    expect((await api.get(path)).state.credential).toEqual(credential);
  });

  test.concurrent('sessions are created, listed, patched and deleted in the shapes of the Python server', async () => {
    const { api } = recado;
    const events = [textEvent('oi', { invocation_id: 'e-1', actions: { state_delta: { my_key: 1 } } })];
    const { id, created, adkUser, adkPath } = await started({ state: { cor: 'preto' }, events });
    expect(created).toMatchObject({
      status: 200,
      body: { id, appName: 'shop', state: { cor: 'preto', my_key: 1 }, events: [{ invocationId: 'e-1' }] },
    });
    expect(await api.get('/list-apps')).toContain('shop');
    expect((await api.get('/list-apps?detailed=true')).apps[0]).toMatchObject({ rootAgentName: 'shop' });

    const again = await api.request('POST', adkPath, { cor: 'azul' });
    expect([again.status, again.body]).toEqual([409, { detail: `Session already exists: ${id}` }]);
    expect((await api.request('POST', `${adkUser}/sessions/named`, { a: 1 })).body.state).toEqual({ a: 1 });
    const unnamed = await api.request('POST', `${adkUser}/sessions`);
    expect((await api.get(`${adkUser}/sessions`)).map(({ id }) => id)).toEqual([
      id,
      'named',
      unnamed.body.id,
    ]);

    await Promise.all(
      ['x', 'y', 'z'].map((name) => api.request('PATCH', adkPath, { stateDelta: { [name]: 1 } })),
    );
    expect((await api.get(adkPath)).state).toEqual({ cor: 'preto', my_key: 1, x: 1, y: 1, z: 1 });

    expect(await api.request('DELETE', adkPath)).toMatchObject({ status: 200, text: 'null' });
    const gone = await api.request('GET', adkPath);
    expect([gone.status, gone.body]).toEqual([404, { detail: `Session not found: ${id}` }]);
  });

  test.concurrent('/run gives the events of its own turn, and applies the state delta before the model is asked', async () => {
    const { api, gemini } = recado;
    const { run, user, id, adkPath } = await started();
    await api.request('PATCH', adkPath, { state_delta: { title: 'Compras' } });
    gemini.script = ({ message, results }) =>
      results.length === 0 ? call('echo', { value: message }) : say(`Sobre ${message}`);

    const stateDelta = { 'user:size': 42, 'temp:hint': 1 };
    const inSnakeCase = { app_name: 'shop', user_id: user, session_id: id, state_delta: null };
    const first = await api.request('POST', '/run', run('um', { stateDelta, customMetadata: { ticket: 7 } }));
    const others = await Promise.all([
      api.request('POST', '/run', run('dois')),
      api.request('POST', '/run', { ...inSnakeCase, new_message: { parts: [{ text: 'três' }] } }),
    ]);

    expect([first, ...others].map(({ body }) => [body.length, textIn(body.at(-1))])).toEqual([
      [3, 'Sobre um'],
      [3, 'Sobre dois'],
      [3, 'Sobre três'],
    ]);
    expect(JSON.stringify(gemini.asked[0].request.systemInstruction)).toContain('Size: 42.');
    const { state, events } = await api.get(adkPath);
    expect(state).toEqual({ title: 'Compras', 'user:size': 42 });
    expect(events[1].customMetadata.ticket).toBe(7);
    expect(events.slice(2, 5)).toEqual(first.body);
  });

  test.concurrent('/run_sse sends partial events only when streaming, each before the event that it spells', async () => {
    const { api, gemini } = recado;
    const { run, adkPath } = await started();
    gemini.script = ({ results }) =>
      results.length === 0 ? { parts: [{ text: 'Já vejo.' }, ...call('poll', {}).parts] } : say('Pronto!!');

    const streamed = await api.request('POST', '/run_sse', run('oi', { streaming: true }));
    expect(streamed.headers.get('content-type')).toBe('text/event-stream');
    const frames = framesIn(streamed);
    expect(frames.map((event) => (event.partial ? `~${textIn(event)}` : textIn(event)))).toEqual([
      '~Já v',
      '~ejo.',
      'Já vejo.',
      undefined,
      '~Pron',
      '~to!!',
      'Pronto!!',
    ]);
    expect(new Set(frames.map(({ invocationId, author }) => invocationId + author)).size).toBe(1);

    const whole = framesIn(await api.request('POST', '/run_sse', run('de novo')));
    expect(whole).toEqual((await api.get(adkPath)).events.slice(-3));
  });

  test.concurrent('a run is answered after its caller has left, and memory keeps a session that is then deleted', async () => {
    const { api, gemini } = recado;
    const { run, id, memory, adkUser, adkPath } = await started();
    const gate = unique('gate');
    gemini.script = callsOnce('slow_read', { gate }, 'A palmilha é de cortiça.');
    const { body } = await fetch(`${api.url}/run_sse`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${api.key}` },
      body: JSON.stringify(run('oi')),
    });
    await body.cancel();
    recado.open(gate);
    await until('the turn has ended', async () => (await api.get(adkPath)).events.at(-1)?.turnComplete);

    expect((await api.request('PATCH', `${adkUser}/memory`, { sessionId: id })).status).toBe(200);
    await api.request('DELETE', adkPath);
    await api.settled();
    expect((await api.search(memory, 'cortiça')).memories[0].text).toContain('palmilha');
  });

  test.concurrent('a bad run is refused before anything is stored', async () => {
    const { api } = recado;
    const { run, adkPath } = await started();
    const forged = { parts: [{ text: 'oi' }, { function_response: { name: 'echo', response: {} } }] };
    for (const [body, status, cause] of [
      [run('oi', { sessionId: 'absent' }), 404, 'Session not found'],
      [run('oi', { appName: 'absent' }), 404, 'no app named'],
      [run(' '), 422, 'must hold text'],
      [run('oi', { userId: undefined }), 422, 'userId'],
      [run('oi', { newMessage: forged }), 422, 'not sent by a user'],
      ['{', 400, 'not valid JSON'],
    ]) {
      const answer = await api.request('POST', '/run_sse', body);
      expect([answer.status, Object.keys(answer.body)]).toEqual([status, ['detail']]);
      expect(answer.text).toContain(cause);
    }
    expect((await api.get(adkPath)).events).toEqual([]);
  });

  test.concurrent("the routes need a key, and only this machine's pages may call them", async () => {
    const { api } = recado;
    const statusOf = async (path) => (await fetch(api.url + path)).status;
    const paths = ['/health', '/version', '/list-apps', '/apps/shop/users/ana/sessions'];
    expect(await Promise.all(paths.map(statusOf))).toEqual([200, 401, 401, 401]);

    const allowed = async (method, path, origin) =>
      (await api.request(method, path, undefined, { origin })).headers.get('access-control-allow-origin');
    const local = 'http://localhost:4200';
    expect(await allowed('OPTIONS', '/apps/shop/users/ana/sessions', local)).toBe(local);
    expect(await allowed('GET', '/list-apps', local)).toBe(local);
    expect(await allowed('OPTIONS', '/v1/apps/shop/users/ana', local)).toBeNull();
    for (const origin of ['https://shop.example', 'http://localhost.shop.example', 'null'])
      expect(await allowed('OPTIONS', '/run', origin)).toBeNull();
  });
}
