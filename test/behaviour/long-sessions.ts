import { call, say, until, withoutNotes } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession } from './recado.ts';

export function longSessions(recado) {
  const FILLER = 'conversa fiada '.repeat(30);

  test.concurrent.each([
    ['many turns', [FILLER, FILLER, FILLER], 'qual era?'],
    ['the very message that asks', [], FILLER.repeat(3)],
  ])(
    'what %s pushed out of the window is found by load_memory, in the same session',
    async (_name, between, question) => {
      const session = newSession({ app: 'forgetful' });
      for (const text of ['meu cupom é JABUTICABA', ...between]) await recado.api.say(session.path, text);

      recado.gemini.script = async (asked) => {
        await until(
          'the turn is archived',
          async () => (await recado.api.search(session.memory, 'cupom')).memories.length,
        );
        return callsOnce('load_memory', { query: 'cupom' })(asked);
      };
      await recado.api.say(session.path, question);

      const [before, after] = recado.gemini.asked.slice(-2);
      expect(JSON.stringify(withoutNotes(before.request))).not.toContain('JABUTICABA');
      expect(after.results[0].memories[0].text).toContain('JABUTICABA');
    },
  );

  test.concurrent('a session of over 1,000 events comes in pages, whole and in order', async () => {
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
}
