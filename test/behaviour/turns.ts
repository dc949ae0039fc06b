import { call, resultsIn, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession } from './recado.ts';

export function turns(recado) {
  const lastResults = () => recado.gemini.asked.at(-1).results;

  test.concurrent('a model that repeats one call for ever gets three runs, and the user gets words', async () => {
    const session = newSession();
    recado.gemini.script = () => call('busca_produtos_tool', { query: 'nike' });

    const message = await recado.api.say(session.path, 'tênis nike');

    expect(message).toMatchObject({
      status: 'answered',
      reply: { text: 'Desculpe.' },
      error: { code: 'loop' },
    });
    expect(recado.runsIn(session)).toHaveLength(3);
    expect(recado.gemini.asked.map(({ toolsOff }) => toolsOff)).toEqual([false, false, false, true]);
  });

  test.concurrent('ten copies of a call in one step also get three runs', async () => {
    const session = newSession();
    const copy = { functionCall: { name: 'busca_produtos_tool', args: { query: 'nike' } } };
    recado.gemini.script = ({ toolsOff }) => (toolsOff ? say('Achei um.') : { parts: Array(10).fill(copy) });

    expect((await recado.api.say(session.path, 'tênis')).reply.text).toBe('Achei um.');
    expect(recado.runsIn(session)).toHaveLength(3);
  });

  test.concurrent('a cycle of two calls goes round twice', async () => {
    const session = newSession();
    recado.gemini.script = ({ results, toolsOff }) =>
      toolsOff ? say('Nada.') : call('echo', { value: results.length % 2 });

    expect((await recado.api.say(session.path, 'oi')).reply.text).toBe('Nada.');
    expect(recado.runsIn(session).map(({ args }) => args.value)).toEqual([0, 1, 0, 1]);
  });

  test.concurrent('polling whose result changes goes on, up to the step cap', async () => {
    const session = newSession({ app: 'hasty' });
    recado.gemini.script = ({ toolsOff }) => (toolsOff ? say('Still running.') : call('poll'));

    expect((await recado.api.say(session.path, 'wait for it')).reply.text).toBe('Still running.');
    expect(recado.runsIn(session)).toHaveLength(5);
  });

  test.concurrent.each([
    ['no parts', { parts: [] }, 'empty_reply'],
    ['blank text', { parts: [{ text: ' \n' }] }, 'empty_reply'],
    ['only a thought', { parts: [{ text: 'hmm', thought: true }] }, 'empty_reply'],
    ['a malformed call', { parts: [], finishReason: 'MALFORMED_FUNCTION_CALL' }, 'empty_reply'],
    ['thinking that uses every token', { parts: [], finishReason: 'MAX_TOKENS' }, 'max_tokens'],
    ['a flood of calls', { parts: Array(129).fill({ functionCall: { name: 'poll' } }) }, 'empty_reply'],
    ['a filtered reply', { parts: [{ text: 'half a' }], finishReason: 'SAFETY' }, 'reply_filtered'],
  ])('%s ends in the fallback reply, and the session goes on', async (_name, reply, code) => {
    const session = newSession();
    recado.gemini.script = ({ message }) => (message === 'oi' ? reply : say('Agora sim.'));

    expect(await recado.api.say(session.path, 'oi')).toMatchObject({
      reply: { text: 'Desculpe.' },
      error: { code },
    });
    expect((await recado.api.say(session.path, 'de novo')).reply.text).toBe('Agora sim.');
  });

  test.concurrent('one empty reply is asked for again', async () => {
    recado.gemini.script = () => (recado.gemini.asked.length === 1 ? { parts: [] } : say('Olá!'));
    expect((await recado.api.say(newSession().path, 'oi')).reply.text).toBe('Olá!');
  });

  test.concurrent('a hand-off with no text gets words, and then the agent is silent until handback', async () => {
    const session = newSession();
    recado.gemini.script = ({ message }) =>
      message === 'um humano' ? call('handoff', null) : say('Voltei.');

    const handoff = await recado.api.say(session.path, 'um humano');
    const meanwhile = await recado.api.say(session.path, 'alguém aí?');
    expect(handoff).toMatchObject({ status: 'handed_off', reply: { text: 'Vou chamar alguém.' } });
    expect(meanwhile.status).toBe('handed_off');
    expect(meanwhile.reply).toBeUndefined();
    expect(recado.gemini.asked).toHaveLength(1);

    await recado.api.request('POST', `${session.path}/handback`);
    expect((await recado.api.say(session.path, 'oi')).reply.text).toBe('Voltei.');
    expect(JSON.stringify(recado.gemini.asked.at(-1).request)).toContain('alguém aí?');
  });

  test.concurrent("a hand-off's reason is in its outcome", async () => {
    recado.gemini.script = () => call('handoff', { reason: 'Quer um reembolso.' });
    expect((await recado.api.say(newSession().path, 'oi')).handoffReason).toBe('Quer um reembolso.');
  });

  test.concurrent.each([
    ['stringified', '{"query":"nike"}'],
    ['wrapped', { args: { query: 'nike' } }],
    ['partly null', { query: 'nike', limit: null }],
  ])('%s arguments reach the tool put right', async (_name, args) => {
    const session = newSession();
    recado.gemini.script = callsOnce('busca_produtos_tool', args);

    expect((await recado.api.say(session.path, 'tênis')).reply.text).toBe('Pronto.');
    expect(recado.runsIn(session).map((run) => run.args)).toEqual([{ query: 'nike' }]);
  });

  test.concurrent.each([
    ['null arguments', 'busca_produtos_tool', null, /query/],
    ['arguments that are broken JSON', 'busca_produtos_tool', '{"query": "ni', /not valid JSON/],
    ['an unknown tool', 'find prodcut!', {}, /no tool named "find prodcut!".*busca_produtos_tool/],
    ['a throwing tool', 'explode', {}, /warehouse is on fire/],
    ['a tool that never returns', 'hang', {}, /more than 0.2 s/],
  ])('with %s the model is told why, and answers', async (_name, tool, args, reason) => {
    recado.gemini.script = callsOnce(tool, args);

    expect((await recado.api.say(newSession().path, 'oi')).reply.text).toBe('Pronto.');
    expect(lastResults()).toEqual([{ error: expect.stringMatching(reason) }]);
  });

  test.concurrent.each([
    [[1, 2], { output: [1, 2] }],
    [undefined, { output: null }],
  ])('the result %j reaches the model as an object', async (value, shown) => {
    recado.gemini.script = callsOnce('echo', { value });
    await recado.api.say(newSession().path, 'oi');
    expect(lastResults()).toEqual([shown]);
  });

  test.concurrent('calls of one step overlap, but those that take state run in order', async () => {
    const session = newSession();
    const gate = unique('gate');
    const calls = [
      ['add_to_cart', { item: 'bota' }],
      ['add_to_cart', { item: 'meia' }],
      ['slow_write', { gate }],
      ['slow_read', { gate }],
    ];
    recado.gemini.script = ({ results }) =>
      results.length > 0
        ? say('Pronto.')
        : { parts: calls.map(([name, args]) => ({ functionCall: { name, args } })) };

    const answered = recado.api.say(session.path, 'os dois');
    await until('both slow tools are running', () => recado.runsIn(session).length === 4);
    recado.open(gate);
    await answered;

    expect((await recado.api.get(session.path)).state).toEqual({ cart: ['bota', 'meia'] });
  });

  test.concurrent("user: state is shared by the user's sessions, and temp: is never stored", async () => {
    const first = newSession();
    const delta = { step: 1, 'user:size': '{step}', 'temp:secret': 'x' };
    recado.gemini.script = callsOnce('set_state', delta);
    await recado.api.say(first.path, 'calço 42');

    const stateOf = async ({ path }) => (await recado.api.request('PUT', path)).body.state;
    const { state, events } = await recado.api.get(first.path);
    expect(state).toEqual({ step: 1, 'user:size': '{step}' });
    expect(events[2].actions.stateDelta).toEqual(state);
    expect(await stateOf(newSession({ user: first.user }))).toEqual({
      'user:size': '{step}',
    });
    expect(await stateOf(newSession())).toEqual({});
    expect(recado.gemini.asked.at(-1).request.systemInstruction.parts[0].text).toBe(
      'You help customers. Size: {step}. {unknown} stays.',
    );
  });

  test.concurrent('app: state is shared by all users of the app, and by no other app', async () => {
    const app = unique('app');
    const created = async ({ path }, state) => (await recado.api.request('PUT', path, { state })).body.state;
    await created(newSession({ app }), { 'app:sale': true, step: 1 });

    expect(await created(newSession({ app }))).toEqual({ 'app:sale': true });
    expect(await created(newSession())).toEqual({});
  });

  test.concurrent('messages sent at once are answered one by one, each seeing all before it', async () => {
    const session = newSession();
    recado.gemini.script = ({ request }) => say(String(request.contents.length));

    const messages = await Promise.all(
      Array.from({ length: 10 }, (_, n) => recado.api.say(session.path, `m${n}`)),
    );

    const inOrder = messages.sort((a, b) => a.seq - b.seq).map(({ reply }) => Number(reply.text));
    expect(inOrder).toEqual([1, 3, 5, 7, 9, 11, 13, 15, 17, 19]);
  });

  test.each([
    ['a 503', { status: 503 }],
    ['a 429', { status: 429, retryDelay: '0.1s' }],
    ['a cut stream', { parts: [{ text: 'Pro' }], finishReason: null }],
  ])('after %s the turn goes on from its log', async (_name, failure) => {
    const session = newSession();
    const normally = callsOnce('echo', { value: 1 });
    recado.gemini.script = (asked) => (recado.gemini.asked.length === 2 ? failure : normally(asked));

    expect((await recado.api.say(session.path, 'oi')).reply.text).toBe('Pronto.');
    expect(recado.runsIn(session)).toHaveLength(1);
    expect(resultsIn(recado.gemini.asked.at(-1).request.contents)).toEqual([{ output: 1 }]);
  });

  test.each([
    ['rejects', { status: 400 }, 'failed'],
    ['blocks', { blockReason: 'SAFETY' }, 'answered'],
  ])('a message that the provider %s stays out of later prompts', async (_name, refusal, status) => {
    const session = newSession();
    recado.gemini.script = ({ request }) =>
      JSON.stringify(request).includes('veneno') ? refusal : say('ok');

    await recado.api.say(session.path, 'primeira');
    expect(await recado.api.say(session.path, 'veneno')).toMatchObject({
      status,
      reply: { text: 'Desculpe.' },
    });
    expect((await recado.api.say(session.path, 'terceira')).reply.text).toBe('ok');
    expect(JSON.stringify(recado.gemini.asked.at(-1).request)).toContain('primeira');
  });

  test.concurrent('cancel ends the running turn and those that wait, and no later one', async () => {
    const session = newSession();
    recado.gemini.script = ({ message }) =>
      message === 'depois' ? say('ok') : call('slow_write', { gate: 'never' });
    for (const id of ['running', 'waiting'])
      await recado.api.request('POST', `${session.path}/messages`, { id, text: id });
    await until('the tool is running', () => recado.runsIn(session).length === 1);

    await recado.api.request('POST', `${session.path}/cancel`);

    expect((await recado.api.say(session.path, 'depois')).status).toBe('answered');
    for (const id of ['running', 'waiting']) {
      expect((await recado.api.get(`${session.path}/messages/${id}?wait=30`)).status).toBe('cancelled');
    }
    expect(recado.runsIn(session)).toHaveLength(1);
  });
}
