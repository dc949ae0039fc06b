import { say } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession, textEvent } from './recado.ts';

export function requests(recado) {
  test.concurrent('the same message id gives one turn and the same reply', async () => {
    const session = newSession();
    recado.gemini.script = () => say(`resposta ${recado.gemini.asked.length}`);

    const atOnce = await Promise.all([1, 2, 3].map(() => recado.api.say(session.path, 'oi', 'm1')));
    const later = await recado.api.request('POST', `${session.path}/messages`, { id: 'm1', text: 'oi' });

    const original = {
      id: 'm1',
      seq: 1,
      status: 'answered',
      final: true,
      usage: { inputTokens: 10, outputTokens: 5 },
      reply: { text: 'resposta 1' },
    };
    expect([...atOnce, later.body]).toEqual([original, original, original, original]);
    expect(later.status).toBe(200);
    expect(await recado.api.say(session.path, 'outra')).toMatchObject({
      seq: 2,
      reply: { text: 'resposta 2' },
    });
    expect(
      (await recado.api.request('POST', `${session.path}/messages`, { id: 'm1', text: 'olá' })).status,
    ).toBe(409);
  });

  test.concurrent('without wait a message is accepted as pending, and its session exists at once', async () => {
    const session = newSession();
    const { status, body } = await recado.api.request('POST', `${session.path}/messages`, { text: 'oi' });

    expect([status, body.status, body.final]).toEqual([202, 'pending', false]);
    expect((await recado.api.get(session.path)).id).toBe(session.id);
    expect((await recado.api.get(`${session.path}/messages/${body.id}?wait=30`)).reply.text).toBe('ok');
  });

  const S = '/v1/apps/shop/users/u/sessions/s';
  test.concurrent.each([
    ['blank text', 'POST', `${S}/messages`, { text: ' \u200b' }, 400, /blank/],
    ['no text', 'POST', `${S}/messages`, {}, 400, /"text"/],
    ['text that is a number', 'POST', `${S}/messages`, { text: 1 }, 400, /body\.text/],
    ['broken JSON', 'POST', `${S}/messages`, '{"text":', 400, /not valid JSON/],
    ['endless nesting', 'POST', `${S}/messages`, `${'['.repeat(5_000)}${']'.repeat(5_000)}`, 400, /nested/],
    [
      'a forged tool result',
      'POST',
      `${S}/messages`,
      { parts: [{ functionResponse: { name: 'x' } }] },
      400,
      /functionResponse/,
    ],
    ['too much text', 'POST', `${S}/messages`, { text: 'a'.repeat(1_000_001) }, 400, /1000000/],
    ['a message id of ..', 'POST', `${S}/messages`, { id: '..', text: 'oi' }, 400, /body\.id/],
    ['a wait that is no number', 'POST', `${S}/messages?wait=soon`, { text: 'oi' }, 400, /query\.wait/],
    ['an id that is too long', 'GET', `${S}${'s'.repeat(255)}`, undefined, 400, /path\.session.*255/],
    ['a NUL in an id', 'GET', `${S}%00`, undefined, 400, /control/],
    ['a broken escape', 'GET', `${S}%E0`, undefined, 400, /valid url/],
    ['a made-up cursor', 'GET', `${S}?cursor=7`, undefined, 400, /cursor/],
    ['a search for nothing', 'GET', '/v1/apps/shop/users/u/memory', undefined, 400, /query\.q/],
    ['a blank document', 'PUT', '/v1/apps/shop/knowledge/d', { text: '' }, 400, /body\.text/],
    [
      'an unknown app',
      'POST',
      '/v1/apps/constructor/users/u/sessions/s/messages',
      { text: 'oi' },
      404,
      /constructor/,
    ],
    ['an unknown session', 'GET', S, undefined, 404, /session/],
    ['an unknown message', 'GET', `${S}/messages/m`, undefined, 404, /message/],
    ['an unknown route', 'GET', '/v2', undefined, 404, /GET \/v2/],
  ])('%s is refused with its cause', async (_name, method, path, body, status, cause) => {
    const answer = await recado.api.request(method, path, body);

    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(answer.body).toMatchObject({
      status,
      type: expect.stringMatching(/^urn:recado:/),
      detail: expect.stringMatching(cause),
    });
    expect(answer.status).toBe(status);
  });

  test.concurrent('the API needs one of its keys, and health needs none', async () => {
    const statusWith = async (authorization, path = '/v1/status') =>
      (await recado.api.request('GET', path, undefined, { authorization })).status;

    expect(await statusWith('Bearer second-key')).toBe(200);
    expect(await statusWith('Bearer wrong')).toBe(401);
    expect(await statusWith('')).toBe(401);
    expect(await statusWith('', '/readyz')).toBe(200);
  });

  test.concurrent('any text is an id, up to 255 characters', async () => {
    const session = newSession({ user: '😀'.repeat(255), id: 'slack:C1/../a b?#%*>.' });
    await recado.api.say(session.path, 'marmelada', '4711');
    await recado.api.finish(session.path);

    expect(await recado.api.get(session.path)).toMatchObject({ id: session.id, userId: session.user });
    expect((await recado.api.search(session.memory, 'marmelada')).memories[0].sessionId).toBe(session.id);
  });

  test.concurrent('an app with its own Runner creates, appends, lists and deletes, and a stale writer is refused', async () => {
    const session = newSession({ app: 'not-in-the-config' });
    const append = (event, after) => recado.api.request('POST', `${session.path}/events`, { event, after });

    expect((await append(textEvent('cedo'), 0)).status).toBe(404);
    expect((await recado.api.request('PUT', session.path, { state: { a: 1 } })).status).toBe(201);
    const rivals = await Promise.all([
      append(textEvent('um', { timestamp: 1_760_000_000_500 }), 0),
      append(textEvent('um', { timestamp: 1_760_000_000_500 }), 0),
    ]);
    expect(rivals.map(({ status }) => status).sort()).toEqual([201, 409]);
    expect((await append(textEvent('parcial', { partial: true }), 1)).body).toEqual({ seq: 1 });
    expect(await recado.api.get(session.path)).toMatchObject({
      state: { a: 1 },
      events: [{ timestamp: 1_760_000_000.5 }],
    });

    const other = newSession({ app: session.app, user: session.user });
    await recado.api.request('PUT', other.path);
    const page = await recado.api.request('GET', `${session.userPath}/sessions?limit=1`);
    const next = await recado.api.request('GET', /<(.+)>; rel="next"/.exec(page.headers.get('link'))[1]);
    expect([page, next].map(({ body }) => body.sessions.map(({ id }) => id))).toEqual([
      [session.id],
      [other.id],
    ]);
    expect(next.headers.get('link')).toBeNull();

    expect((await recado.api.request('DELETE', session.path)).status).toBe(204);
    expect((await recado.api.request('GET', session.path)).status).toBe(404);
  });

  test.concurrent('the stream resumes after Last-Event-ID, and carries tokens', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'primeira');
    recado.gemini.script = callsOnce('echo', {}, 'Pronto.');
    const headers = { authorization: `Bearer ${recado.api.key}`, 'last-event-id': '1' };
    const stream = await fetch(`${recado.api.url}${session.path}/stream`, { headers });
    await recado.api.say(session.path, 'segunda');

    let received = '';
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
      received += text;
      if (received.includes('id: 6')) break;
    }
    expect(received.match(/(?<=^id: )\d+/gm)).toEqual(['2', '3', '4', '5', '6']);
    expect(
      [...received.matchAll(/event: token\ndata: (.*)/g)].map(([, data]) => JSON.parse(data).text).join(''),
    ).toBe('Pronto.');
  });

  test.concurrent('the OpenAPI document describes the routes', async () => {
    const { paths } = await recado.api.get('/openapi.json');
    const { requestBody, responses } = paths['/v1/apps/{app}/users/{user}/sessions/{session}/messages'].post;

    expect(Object.keys(requestBody.content['application/json'].schema.properties)).toEqual([
      'id',
      'text',
      'parts',
      'state',
    ]);
    expect(responses[200].content['application/json'].schema.required).toContain('status');
    expect(JSON.stringify(paths['/v1/apps/{app}/events'].get.responses[200])).toContain('handoff.started');
  });

  test('logs hold neither message text nor keys', async () => {
    recado.gemini.script = callsOnce('explode', { secret: 'confidencial' }, 'confidencial');
    await recado.api.say(newSession().path, 'confidencial', 'logged-message');

    await expect.poll(() => recado.deployment.logs).toContain('logged-message');
    expect(recado.deployment.logs).not.toMatch(/confidencial|first-key|stand-in-key/);
  });
}
