import { call, say, unique, until, withoutNotes } from '@recado/testing';
import { beforeAll, expect, test } from 'vitest';
import { lastPrompt, newSession } from './recado.ts';

export function bursts(recado) {
  beforeAll(() => recado.api.settled());
  const post = (session, id, more = {}) =>
    recado.api.request('POST', `${session.path}/messages`, { id, text: id, ...more });
  const outcomes = (session, ...ids) =>
    Promise.all(ids.map((id) => recado.api.get(`${session.path}/messages/${id}?wait=30`)));
  /** Sends a message, and waits until the agent has received it. */
  async function arrive(session, id, more) {
    await post(session, id, more);
    await until(
      'the agent has it',
      async () => (await recado.api.get('/v1/status')).services.ingest.backlog === 0,
    );
  }
  const said = ({ request }) =>
    withoutNotes(request)
      .flatMap(({ parts }) => parts.flatMap(({ text }) => text ?? []))
      .join(' ');

  test.concurrent('messages that arrive during a draft get one reply, and the draft is in no log', async () => {
    const session = newSession({ app: 'hotel' });
    recado.gemini.script = async (asked) => {
      if (asked.message === 'a')
        for (const id of ['b', 'c']) await arrive(session, id, { state: { vip: id } });
      return say(`re: ${said(asked)}`);
    };
    await recado.api.say(session.path, 'a', 'a');

    expect(await outcomes(session, 'a', 'b', 'c')).toMatchObject([
      { status: 'answered', reply: { text: 're: a b c' }, usage: { inputTokens: 20 } },
      { status: 'merged', mergedInto: 'a', final: true },
      { status: 'merged', mergedInto: 'a' },
    ]);
    expect(recado.gemini.asked.at(-1).request.systemInstruction.parts[0].text).toBe('You serve guests.c');
    expect(JSON.stringify(await recado.api.get(session.path))).not.toContain('"re: a"');
    expect((await recado.api.say(session.path, 'd')).reply.text).toBe('re: a b c re: a b c d');
    expect(recado.gemini.asked).toHaveLength(3);
  });

  test.concurrent('a user who never stops typing is answered after two redrafts', async () => {
    const session = newSession({ app: 'hotel' });
    recado.gemini.script = async ({ message }) => {
      if (message < '5') await arrive(session, String(Number(message) + 1));
      return say(`up to ${message}`);
    };
    await recado.api.say(session.path, '1', '1');

    const all = await outcomes(session, '1', '2', '3', '4');
    expect(all.map(({ reply, mergedInto }) => reply?.text ?? mergedInto)).toEqual([
      'up to 3',
      '1',
      '1',
      'up to 5',
    ]);
  });

  test.concurrent('a redraft that calls the same tool again gets the result that it had', async () => {
    const session = newSession({ app: 'hotel' });
    recado.gemini.script = async ({ message, results }) => {
      if (results.length === 0) return call('poll');
      if (message === 'a') await arrive(session, 'b');
      return say('ok');
    };
    await recado.api.say(session.path, 'a', 'a');

    expect(lastPrompt(recado).match(/"progress"/g)).toHaveLength(2);
    expect(recado.runsIn(session)).toHaveLength(1);
  });

  test('a crash after a merge answers each message once, and a cancel ends them all', async () => {
    await recado.api.settled();
    const [crashed, cancelled] = [newSession({ app: 'hotel' }), newSession({ app: 'hotel' })];
    const [first, second] = [unique('gate'), unique('gate')];
    recado.gemini.script = ({ message, results }) =>
      results.length > 0 ? say('ok') : call('slow_read', { gate: message === 'a' ? first : second });
    for (const session of [crashed, cancelled]) {
      await post(session, 'a');
      await until('its tool is running', () => recado.runsIn(session).length > 0);
      await arrive(session, 'b');
    }
    recado.open(first);
    const hasMerged = (session) => recado.runsIn(session).some(({ args }) => args.gate === second);
    await until('both have merged', () => hasMerged(crashed) && hasMerged(cancelled));
    await recado.api.request('POST', `${cancelled.path}/cancel`);
    expect(await outcomes(cancelled, 'a', 'b')).toMatchObject([
      { status: 'cancelled' },
      { status: 'cancelled' },
    ]);
    await recado.deployment.kill('agent');
    recado.open(second);
    await recado.deployment.startMissing();

    expect(await outcomes(crashed, 'a', 'b')).toMatchObject([{ status: 'answered' }, { status: 'merged' }]);
    for (const session of [crashed, cancelled])
      expect(JSON.stringify(await recado.api.get(session.path)).match(/"text":"b"/g)).toHaveLength(1);
  });

  test.concurrent('a message that the app answers itself is not merged, and nor is one behind it', async () => {
    const session = newSession({ app: 'guarded' });
    recado.gemini.script = async ({ message }) => {
      if (message === 'a') {
        await arrive(session, 'b', { text: 'hours?' });
        await arrive(session, 'c');
      }
      return say(`re: ${message}`);
    };
    await recado.api.say(session.path, 'a', 'a');

    const all = await outcomes(session, 'a', 'b', 'c');
    expect(all.map(({ reply }) => reply.text)).toEqual(['re: a', 'Nine to five.', 're: c']);
  });
}
