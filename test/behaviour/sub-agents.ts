import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession } from './recado.ts';

/** One script for the app's model, and another for its sub-agent's. */
export const team = (lead, clerk) => (asked) => (asked.model === 'gemini-clerk' ? clerk : lead)(asked);

const together = (...calls) => ({ parts: calls.flatMap(({ parts }) => parts) });

export function subAgents(recado) {
  const leadsOnce = callsOnce('clerk', { request: 'ache um tênis' });
  const lastResults = () => recado.gemini.asked.at(-1).results;

  test.concurrent('a sub-agent sees only its request, and its caller only its answer, though the log has every step', async () => {
    const session = newSession({ app: 'team' });
    recado.gemini.script = team(leadsOnce, callsOnce('busca_produtos_tool', { query: 'nike' }, 'Há um par.'));

    const message = await recado.api.say(session.path, 'segredo');

    expect(message).toMatchObject({
      reply: { text: 'Pronto.' },
      usage: { inputTokens: 40, outputTokens: 20 },
    });
    expect(recado.gemini.asked[1].request.contents).toEqual([
      { role: 'user', parts: [{ text: 'ache um tênis' }] },
    ]);
    expect(lastResults()).toEqual([{ output: 'Há um par.' }]);
    const { events } = await recado.api.get(session.path);
    expect(events.map(({ author, branch }) => (branch ? `(${author})` : author)).join(' ')).toBe(
      'user team (team) (clerk) (clerk) (clerk) team team',
    );
    expect(events.filter(({ turnComplete }) => turnComplete)).toEqual([events.at(-1)]);

    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'e depois?');
    expect(recado.gemini.asked.at(-1).request.contents).toHaveLength(5);
  });

  test.concurrent('two calls to a sub-agent keep their steps apart, and lose none of the state', async () => {
    const session = newSession({ app: 'team' });
    recado.gemini.script = team(
      ({ results }) =>
        results.length > 0
          ? say('Pronto.')
          : together(call('clerk', { request: 'bota' }), call('clerk', { request: 'meia' })),
      ({ message, results }) =>
        results.length > 0
          ? say(`${message} ${results.length}`)
          : { parts: [{ functionCall: { id: 'call_0', name: 'add_to_cart', args: { item: message } } }] },
    );
    await recado.api.say(session.path, 'os dois');

    expect(lastResults()).toEqual([{ output: 'bota 1' }, { output: 'meia 1' }]);
    expect((await recado.api.get(session.path)).state.cart.sort()).toEqual(['bota', 'meia']);
  });

  test.each([
    ['says nothing', { parts: [] }, /empty_reply/],
    ['is blocked', { blockReason: 'SAFETY' }, /prompt_blocked/],
    ['stays down', { status: 503 }, /model_unavailable/],
  ])('a sub-agent whose model %s is a tool error', async (_name, reply, reason) => {
    const session = newSession({ app: 'team' });
    recado.gemini.script = team(leadsOnce, () => reply);

    expect(await recado.api.say(session.path, 'primeira')).toMatchObject({
      status: 'answered',
      reply: { text: 'Pronto.' },
    });
    expect(lastResults()).toEqual([{ error: expect.stringMatching(reason) }]);

    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'segunda');
    expect(JSON.stringify(recado.gemini.asked.at(-1).request)).toContain('primeira');
  });

  test("a sub-agent's rate limit interrupts no other call of the step", async () => {
    const session = newSession({ app: 'team' });
    const copy = call('echo', { value: 1 });
    let asks = 0;
    recado.gemini.script = team(
      ({ results }) =>
        results.length > 0 ? say('Pronto.') : together(call('clerk', { request: 'vá' }), copy, copy),
      () => (++asks === 1 ? { status: 429, retryDelay: '0.05s' } : say('Fui.')),
    );
    await recado.api.say(session.path, 'oi');

    expect(lastResults()).toEqual([{ output: 'Fui.' }, { output: 1 }, { output: 1 }]);
  });

  test.concurrent("cancel reaches a sub-agent's tool, and closes every call", async () => {
    const session = newSession({ app: 'team' });
    recado.gemini.script = team(leadsOnce, () => call('slow_write', { gate: unique('never') }));
    const message = recado.api.say(session.path, 'oi');
    await until('the tool is running', () => recado.runsIn(session).length === 1);

    await recado.api.request('POST', `${session.path}/cancel`);

    expect((await message).status).toBe('cancelled');
    const { events } = await recado.api.get(session.path);
    const closed = events.flatMap(({ content }) => content?.parts[0].functionResponse?.name ?? []);
    expect(closed).toEqual(['slow_write', 'clerk']);
  });
}
