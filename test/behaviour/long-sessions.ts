import { until, withoutNotes } from '@recado/testing';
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
}
