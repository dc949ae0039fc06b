import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { run } from './command.ts';
import { callsOnce, newSession, obeys, order, textEvent } from './recado.ts';

export function largeLoads(recado) {
  test('a hundred turns that each add 1 to a shared key add 100', async () => {
    const key = `app:${unique('n')}`;
    recado.gemini.script = obeys;
    const sessions = Array.from({ length: 100 }, () => newSession({ app: 'hotel' }));
    await Promise.all(sessions.map(({ path }) => recado.api.say(path, order('count', { key }))));

    expect((await recado.api.get(sessions[0].path)).state[key]).toBe(100);
    const { body: broken } = await recado.api.request('POST', `${sessions[0].path}/messages?wait=30`, {
      text: order('count', { key: 'n' }),
      state: { n: null },
    });
    expect(broken.reply.text).toContain('its update of n failed');
  });

  test('a session with 1,000 open waits can open no more', async () => {
    const session = newSession({ app: 'hotel' });
    const at = new Date(Date.now() + 3_600_000).toISOString();
    const trigger = () => recado.api.request('POST', `${session.path}/triggers`, { text: 'x', at });
    recado.gemini.script = obeys;
    for (let count = 0; count < 1_000; count += 50) await Promise.all(Array.from({ length: 50 }, trigger));

    expect((await trigger()).body.detail).toContain('1000');
    expect((await recado.api.say(session.path, order('book'))).reply.text).toContain('Not run');
    expect(recado.runsIn(session)).toEqual([]);
  });

  test('a session of over 1,000 events comes in pages, whole and in order', async () => {
    const session = newSession();
    // Cancelling closes all of a turn's calls in one commit, which is the quickest way to a long log.
    const { parts } = call('slow_write', { gate: 'never' });
    recado.gemini.script = ({ message }) =>
      message === 'fim' ? say('ok') : { parts: Array(125).fill(parts[0]) };
    for (let turn = 1; turn <= 8; turn++) {
      const message = recado.api.say(session.path, `${turn}`);
      await until('the tool is running', () => recado.runsIn(session).length === turn);
      await recado.api.request('POST', `${session.path}/cancel`);
      await message;
    }
    await recado.api.say(session.path, 'fim');

    const first = await recado.api.request('GET', session.path);
    const second = await recado.api.request('GET', /<(.+)>; rel="?next/.exec(first.headers.get('link'))[1]);
    const events = [...first.body.events, ...second.body.events];
    expect(first.body.events).toHaveLength(1_000);
    expect(second.headers.get('link')).toBeNull();
    expect(new Set(events.map(({ id }) => id)).size).toBe(8 * 128 + 2);
    expect(
      events
        .filter(({ author }) => author === 'user')
        .map(({ content }) => content.parts[0].text)
        .join(''),
    ).toBe('12345678fim');
  });

  test('hits have their attachments while the response has room, and the export has them all', async () => {
    const session = newSession();
    const events = ['A', 'B', 'C'].map((letter, n) => {
      const photo = { inlineData: { mimeType: 'image/png', data: letter.repeat(6 * 2 ** 20) } };
      return textEvent('', {
        timestamp: 1_760_000_000 - n,
        content: { role: 'user', parts: [{ text: 'a photo' }, photo] },
      });
    });
    expect((await recado.api.request('POST', session.memory, { id: session.id, events })).status).toBe(202);
    await recado.api.settled();

    const sizes = (contents) =>
      contents.map(({ parts }) => parts.map(({ text, inlineData }) => text ?? inlineData.data.length));
    const whole = sizes(events.map(({ content }) => content));
    const { memories } = await recado.api.search(session.memory, 'a photo');
    expect(sizes(memories.map(({ content }) => content))).toEqual([whole[0], whole[1], ['a photo']]);
    const { sessions } = await recado.api.get(`${session.userPath}/export`);
    expect(sizes(sessions[0].events.map(({ content }) => content))).toEqual(whole);
    expect((await recado.api.request('DELETE', session.userPath)).status).toBe(202);
  });

  test('a 5 MB result is stored whole, shown to the model in part, and found by its last word', async () => {
    const session = newSession();
    recado.gemini.script = callsOnce('large', { bytes: 5_000_000 });
    await recado.api.say(session.path, 'tudo');
    await recado.api.finish(session.path);

    const text = `${'lorem ipsum\0\ud83d '.repeat(5_000_000 / 14)} agulha`;
    const stored = await recado.api.request('GET', session.path);
    const recalled = await recado.api.request('GET', `${session.memory}?q=agulha`);
    for (const content of [stored.body.events[2].content, recalled.body.memories[0].content]) {
      expect(content.parts[0].functionResponse.response.text === text).toBe(true);
    }
    for (const answer of [stored, recalled])
      expect(answer.text.includes('"order":12345678901234567891')).toBe(true);
    expect(JSON.stringify(recado.gemini.asked.at(-1).request).length).toBeLessThan(50_000);
  });

  test('a session too large for one request arrives whole and in order, for the user that it names', async () => {
    const session = newSession({ app: 'elsewhere' });
    const bytes = { inlineData: { mimeType: 'image/png', data: 'A'.repeat(900_000) } };
    const events = Array.from({ length: 640 }, (_, n) =>
      n % 16 === 0 ? textEvent('', { content: { parts: [bytes] } }) : textEvent(`passo${n}`),
    );
    const file = JSON.stringify({ events, id: session.id, app_name: session.app, user_id: session.user });
    expect(
      (await recado.api.request('POST', session.memory, { id: 'bad', events: [events[1], 5] })).status,
    ).toBe(400);

    expect(await run(recado.deployment, ['import', 'large.json'], { 'large.json': file })).toMatchObject({
      code: 0,
    });
    await recado.api.settled();
    const [{ events: kept }, ...others] = (await recado.api.get(`${session.userPath}/export`)).sessions;
    expect(kept.map(({ id }) => id)).toEqual(events.map(({ id }) => id));
    expect(others).toEqual([]);
    expect((await recado.api.search(session.memory, 'passo639')).memories[0].eventId).toBe(events[639].id);
  });
}
