import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { lastPrompt, newSession } from './recado.ts';

export function speakers(recado) {
  const post = (session, path, body) => recado.api.request('POST', `${session.path}/${path}`, body);

  test.concurrent("the model knows the day in the user's zone, and a prompt begins with the one before", async () => {
    const session = newSession({ app: 'hotel' });
    const dayIn = (timeZone, { timestamp }) => {
      const date = new Date(timestamp * 1000);
      return `${date.toLocaleDateString('en', { timeZone, weekday: 'long' })} ${date.toLocaleString('sv', { timeZone }).slice(0, 16)}`;
    };
    for (const zone of [undefined, 'Pacific/Honolulu', 'Mars/Olympus'])
      await post(session, 'messages?wait=30', { text: 'tomorrow', state: { 'user:timeZone': zone } });

    const messages = (await recado.api.get(session.path)).events.filter(({ author }) => author === 'user');
    const [, second, third] = recado.gemini.asked.map(({ request }) => request);
    expect(lastPrompt(recado).match(/(?<=Sent ).*?\)/g)).toEqual([
      `${dayIn('Asia/Tokyo', messages[0])} +09:00 (Asia/Tokyo)`,
      `${dayIn('Pacific/Honolulu', messages[1])} -10:00 (Pacific/Honolulu)`,
      `${dayIn('Asia/Tokyo', messages[2])} +09:00 (Asia/Tokyo)`,
    ]);
    expect({ ...third, contents: third.contents.slice(0, second.contents.length) }).toEqual(second);
    expect(third.systemInstruction.parts[0].text).toBe('You serve guests.');
  });

  test.concurrent('after a hand-back the model knows what the user and a colleague said', async () => {
    const session = newSession({ app: 'hotel' });
    await post(session, 'handoff', { reason: 'an angry guest' });
    await recado.api.say(session.path, 'my room is cold');
    const reply = { id: 'r1', text: 'A heater is coming.', author: 'Ana' };
    const statuses = [reply, reply, { ...reply, text: 'Other.' }, { text: '' }];
    for (const [at, body] of statuses.entries()) statuses[at] = (await post(session, 'replies', body)).status;
    await post(session, 'handback');
    await recado.api.say(session.path, 'when?');

    expect(statuses).toEqual([202, 202, 409, 400]);
    expect(recado.gemini.asked).toHaveLength(1);
    expect(lastPrompt(recado).match(/room is cold|colleague|Ana|heater|when\?/g)).toEqual([
      'room is cold',
      'colleague',
      'Ana',
      'heater',
      'when?',
    ]);
    expect(JSON.stringify(await recado.api.get(session.path))).toContain('an angry guest');
  });

  test.concurrent('a cancelled message is shown as withdrawn', async () => {
    const session = newSession();
    recado.gemini.script = ({ message }) =>
      message === 'hi' ? say('ok') : call('slow_read', { gate: unique('gate') });
    await post(session, 'messages', { text: 'refund order 7' });
    await until('the turn is running', () => recado.runsIn(session).length > 0);
    await post(session, 'cancel');
    await recado.api.say(session.path, 'hi');

    expect(lastPrompt(recado)).toMatch(/refund order 7.*withdrawn.*"hi"/);
  });

  test.concurrent('words beside a call are the reply, if none follow', async () => {
    recado.gemini.script = ({ results }) =>
      results.length > 0 ? say('') : { parts: [{ text: 'Booked for Friday.' }, ...call('poll').parts] };
    const message = await recado.api.say(newSession().path, 'book it');

    expect([message.reply, message.error]).toEqual([{ text: 'Booked for Friday.' }, undefined]);
  });

  test.concurrent('a blocked message does not come back through memory', async () => {
    const session = newSession();
    recado.gemini.script = ({ message }) =>
      message.includes('forbidden') ? { blockReason: 'SAFETY' } : say('ok');
    for (const text of ['a forbidden pineapple', 'a harmless pineapple'])
      await recado.api.say(session.path, text);
    await recado.api.finish(session.path);

    const { memories } = await recado.api.search(session.memory, 'pineapple');
    expect(JSON.stringify(memories).match(/forbidden|harmless/g)).toEqual(
      expect.not.arrayContaining(['forbidden']),
    );
    expect(memories[0].text).toContain('harmless');
  });
}
