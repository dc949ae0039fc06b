import { Agent, request } from 'undici';
import { expect, test } from 'vitest';
import { obeys, order } from '../behaviour/recado.ts';

export function limits(recado) {
  const { tryPut, newApp, arrive, newVisitor } = recado;
  const problems = async () =>
    (await recado.api.get('/v1/status')).problems.map(({ detail }) => detail).join();

  async function statusesFrom(app, addresses) {
    const statuses = [];
    for (const from of addresses) statuses.push((await arrive(app, {}, from)).status);
    return statuses;
  }

  function expectRefused({ status, headers, body }, words, longestSeconds) {
    expect([status, body.detail]).toEqual([429, expect.stringMatching(words)]);
    expect(body.detail).not.toMatch(/RECADO|PerHour|browser/);
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(longestSeconds / 2);
    expect(Number(headers.get('retry-after'))).toBeLessThanOrEqual(longestSeconds);
  }

  test('new visitors are limited by address and in total, which one address cannot use up', async () => {
    const app = await newApp({ newPerHour: { perAddress: 2, total: 4 } });
    const { secret } = await newVisitor(app);
    const crowd = await Promise.all(Array.from({ length: 10 }, () => arrive(app)));
    expect(crowd.filter(({ status }) => status === 201)).toHaveLength(1);
    expectRefused(await arrive(app), /from your network/, 1_800);
    expect(await problems()).not.toContain(app);

    expect(await statusesFrom(app, ['203.0.113.2', '203.0.113.3'])).toEqual([201, 201]);
    expectRefused(await arrive(app, {}, '203.0.113.4'), /right now/, 900);
    expect(await problems()).toContain(`"${app}" turns visitors away`);
    expect((await arrive(app, { secret })).status).toBe(200);
    await newVisitor(await newApp({ newPerHour: { perAddress: 1, total: 2 } }));
  });

  test('an address counts once however it is written, and IPv6 by its network', async () => {
    const app = await newApp({ newPerHour: { perAddress: 1, total: 100 } });
    const v4 = ['203.0.113.7', '::ffff:203.0.113.7', '203.0.113.7:4711'];
    const v6 = [
      '2001:db8:0:100::1',
      '2001:DB8:0:1ff:1:2:3:4',
      '[2001:db8:0:100::2]:4711',
      '2001:db8:0:200::1',
    ];
    expect(await statusesFrom(app, [...v4, ...v6, 'unknown', '_hidden'])).toEqual([
      ...[201, 429, 429],
      ...[201, 429, 429, 201],
      ...[201, 429],
    ]);
  });

  test('messages, chats, retries and decisions count, and a repeat is never refused', async () => {
    const app = await newApp({ messagesPerHour: { perAddress: 6, total: 12 } });
    const [ana, bia] = [await newVisitor(app), await newVisitor(app)];
    const chat = (id, more) =>
      bia.post(`${bia.userPath}/chat`, {
        ...{ id: bia.id, ...more },
        messages: [{ id, role: 'user', parts: [{ type: 'text', text: 'oi' }] }],
      });
    const decide = ({ id }) => ana.post(`/v1/apps/${app}/approvals/${id}?wait=60`, { approved: true });
    const book = async (id) => (await ana.send({ id, text: order('book') })).body.waitingFor[0];
    const retry = () => ana.post(`${ana.path}/messages/fails/retry?wait=60`);

    recado.gemini.script = () => ({ status: 400 });
    await ana.send({ id: 'fails', text: 'oi' });
    recado.gemini.script = obeys;
    await retry();
    await chat('c1');
    const decided = await book('first');
    await decide(decided);
    const open = await book('second');

    expectRefused(await bia.send({ text: 'oi' }), /from your network/, 600);
    for (const refused of [chat('c2'), chat('c1', { trigger: 'regenerate-message' }), decide(open)])
      expect((await refused).status).toBe(429);
    for (const repeat of [ana.send({ id: 'fails', text: 'oi' }), retry(), chat('c1'), decide(decided)])
      expect((await repeat).status).toBe(200);
    expect((await recado.api.get(`/v1/apps/${app}/approvals`)).approvals).toMatchObject([{ id: open.id }]);
    expect((await recado.api.say(ana.path, 'By a key')).status).toBe('answered');
  });

  test('messages are limited in total too, and a large one counts by its size', async () => {
    const app = await newApp({ messagesPerHour: { perAddress: 2, total: 4 } });
    const [ana, bia, caio] = await Promise.all([1, 2, 3].map((last) => newVisitor(app, `203.0.113.${last}`)));
    const photo = {
      inlineData: { mimeType: 'image/png', data: Buffer.alloc(9 * 2 ** 20).toString('base64') },
    };
    expect((await ana.send({ parts: [photo] })).status).toBe(200);
    expectRefused(await ana.send({ text: 'oi' }), /from your network/, 1_800);
    for (const text of ['one', 'two']) expect((await bia.send({ text })).status).toBe(200);
    expectRefused(await caio.send({ text: 'oi' }), /right now/, 900);
  });

  test.each([
    { text: 'word '.repeat(800) },
    { inlineData: { mimeType: 'text/plain', data: btoa('word '.repeat(800)) } },
  ])('a long text counts by its length (%#)', async (part) => {
    const ana = await newVisitor(
      await newApp({ messagesPerHour: { perAddress: 2, total: 4 } }),
      '203.0.113.1',
    );
    expect((await ana.send({ parts: [part] })).status).toBe(200);
    expectRefused(await ana.send({ text: 'oi' }), /from your network/, 1_800);
  });

  test('a message of over 50,000 characters is refused in plain words, and does not count', async () => {
    const ana = await newVisitor(await newApp({ messagesPerHour: { perAddress: 1, total: 2 } }));
    const half = { text: 'word '.repeat(5_000) };
    const { status, body } = await ana.send({ parts: [half, half, { text: '!' }] });
    expect([status, body.detail]).toEqual([413, expect.stringContaining('up to 50,000 characters')]);
    expect((await ana.send({ parts: [half, half] })).status).toBe(200);
  });

  test('a limit that one address could use up is refused', async () => {
    const { status, text } = await tryPut('greedy', { newPerHour: { perAddress: 60, total: 100 } });
    expect([status, text]).toEqual([400, expect.stringContaining('at most half of total')]);
  });

  test('X-Forwarded-For counts only from a trusted proxy, and the status tells of one that is not named', async () => {
    const app = await newApp({ newPerHour: { perAddress: 2, total: 100 } });
    const dispatcher = new Agent({ localAddress: '127.0.0.2' });
    async function throughUnnamed(from) {
      const headers = { 'content-type': 'application/json', 'x-forwarded-for': from };
      const url = `${recado.api.url}/v1/apps/${app}/visitors`;
      const { statusCode, body } = await request(url, { method: 'POST', headers, body: '{}', dispatcher });
      await body.dump();
      return statusCode;
    }
    expect(await problems()).not.toContain('proxy');
    expect(await throughUnnamed('203.0.113.1')).toBe(201);
    expect(await problems()).toMatch(/a proxy at 127\.0\.0\.2.*RECADO_TRUSTED_PROXIES/);
    expect([await throughUnnamed('203.0.113.2'), await throughUnnamed('203.0.113.3')]).toEqual([201, 429]);
    await dispatcher.close();

    // The proxy adds the last entry. The client may have written those before it.
    const written = [1, 2, 3].map((last) => `198.51.100.${last}, 203.0.113.9`);
    expect(await statusesFrom(app, written)).toEqual([201, 201, 429]);
    expect(recado.deployment.logs).not.toContain('203.0.113');
  });
}
