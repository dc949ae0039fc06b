import { Api, call, say, unique, until, withoutNotes } from '@recado/testing';
import { expect, test } from 'vitest';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';

export function outages(recado) {
  const send = ({ path }, id) => recado.api.request('POST', `${path}/messages`, { id, text: id });
  const outcomeOf = ({ path }, id) => recado.api.get(`${path}/messages/${id}?wait=60`);
  const retry = ({ path }, id) => recado.api.request('POST', `${path}/messages/${id}/retry?wait=60`);
  const problemsOf = async (kind) =>
    (await recado.api.get('/v1/status')).problems.filter((one) => one.kind === kind);
  const failedCallsIn = async ({ path }) =>
    (await recado.api.get(path)).events.flatMap((event) => event.customMetadata.recado.failedCalls ?? []);
  const failsAfter = (tool, args, failure) => (asked) =>
    asked.results.length > 0 ? failure : call(tool, args);
  const isAbout = (text) => (one) => one.detail.includes(text);

  test('an outage is waited out beyond any count of attempts, is a problem meanwhile, and its calls are kept', async () => {
    const [sessions, began] = [Array.from({ length: 8 }, () => newSession()), Date.now()];
    recado.gemini.script = () => ({ status: 503, message: 'overloaded' });
    await send(sessions[0], 'a');
    await until('more calls have failed than a step has attempts', () => recado.gemini.asked.length > 7);
    for (const id of ['a', 'b']) await Promise.all(sessions.map((session) => send(session, id)));

    const problem = (await problemsOf('model')).find(isAbout('overloaded'));
    expect(problem.detail).toContain('gemini-3.8-flash');
    expect(Date.parse(problem.since)).toBeGreaterThanOrEqual(began);

    recado.gemini.script = ({ message, request }) => say(`${message} ${request.contents.length}`);
    for (const session of sessions) {
      const replies = [await outcomeOf(session, 'a'), await outcomeOf(session, 'b')].map(
        ({ reply }) => reply.text,
      );
      expect(replies).toEqual(['a 1', 'b 3']);
    }
    expect((await problemsOf('model')).filter(isAbout('overloaded'))).toEqual([]);
    const failed = await failedCallsIn(sessions[0]);
    expect(failed.length).toBeGreaterThan(7);
    expect(failed[0]).toMatchObject({
      model: 'gemini-3.8-flash',
      httpStatus: 503,
      error: expect.stringContaining('overloaded'),
    });
  });

  test('a conversation that the model always fails on holds back no other, and can be cancelled', async () => {
    const poisoned = newSession();
    recado.gemini.script = ({ message }) => (message === 'veneno' ? { status: 500 } : say('ok'));
    await send(poisoned, 'veneno');
    await until('it has failed thrice', () => recado.gemini.asked.length >= 3);

    const healthy = newSession();
    await recado.api.say(healthy.path, 'oi');
    expect((await recado.api.get(healthy.path)).events.at(-1).customMetadata.recado.attempt).toBeUndefined();
    await recado.api.request('POST', `${poisoned.path}/cancel`);
    expect((await outcomeOf(poisoned, 'veneno')).status).toBe('cancelled');
  });

  test('a quota for the day is not waited for: the fallback model answers, or the turn fails at once', async () => {
    const quota = { status: 429, retryDelay: '2s', quotaId: 'GenerateRequestsPerDayPerProjectPerModel' };
    recado.gemini.script = ({ model }) => (model === 'gemini-second' ? say('ok') : quota);
    const session = newSession({ app: 'careful' });

    expect((await recado.api.say(session.path, 'oi')).reply.text).toBe('ok');
    expect(await failedCallsIn(session)).toMatchObject([{ model: 'gemini-first', httpStatus: 429 }]);
    expect((await recado.api.say(newSession().path, 'oi')).error.code).toBe('model_rate_limited');
    expect(recado.gemini.asked).toHaveLength(3);
  });

  test('a retry goes on from what the tools returned, is one message however often it is asked for, and reads as one turn', async () => {
    const session = newSession({ app: 'restless' });
    recado.gemini.script = failsAfter('echo', { value: 'cobrado' }, { status: 503 });
    expect(await recado.api.say(session.path, 'cobre', 'm')).toMatchObject({
      status: 'failed',
      error: { code: 'model_unavailable' },
    });
    const failedAgain = (await retry(session, 'm')).body;
    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'outra coisa', 'other');

    recado.gemini.script = ({ message, results }) => say(`${message}: ${results[0].output}`);
    const [answer, again] = [await retry(session, failedAgain.id), await retry(session, failedAgain.id)];
    expect(answer).toMatchObject({
      status: 200,
      body: { status: 'answered', reply: { text: 'cobre: cobrado' }, usage: { inputTokens: 10 } },
    });
    expect([again.body, await outcomeOf(session, answer.body.id)]).toEqual([answer.body, answer.body]);
    expect([failedAgain.status, (await outcomeOf(session, 'm')).status]).toEqual(['failed', 'failed']);
    expect(recado.runsIn(session)).toHaveLength(1);
    expect([(await retry(session, 'other')).status, (await retry(session, 'none')).status]).toEqual([
      409, 404,
    ]);

    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'obrigado');
    const shown = withoutNotes(recado.gemini.asked.at(-1).request).map(
      ({ parts: [part] }) => part.text ?? 'tool',
    );
    expect(shown).toEqual(['outra coisa', 'ok', 'cobre', 'tool', 'tool', 'cobre: cobrado', 'obrigado']);
  });

  test('a model that repeats a finished write in a retry gets its result, even if the turn has left the window', async () => {
    const session = newSession({ app: 'forgetful' });
    recado.gemini.script = failsAfter('poll', {}, { status: 403 });
    await recado.api.say(session.path, 'cobre', 'm');
    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'x'.repeat(2_000));

    recado.gemini.script = ({ results }) => (results.length < 2 ? call('poll') : say('Pronto.'));
    expect((await retry(session, 'm')).body.reply.text).toBe('Pronto.');
    const { message, results } = recado.gemini.asked.at(-1);
    expect([message, results[1], recado.runsIn(session).length]).toEqual(['cobre', results[0], 1]);
  });

  test('recado retry answers those who are still without an answer, once', async () => {
    const [since, left, moved] = [new Date().toISOString(), newSession(), newSession()];
    recado.gemini.script = () => ({ status: 403 });
    for (const session of [left, moved]) await recado.api.say(session.path, 'oi', 'm');
    recado.gemini.script = () => say('ok');
    await recado.api.say(moved.path, 'de novo');
    const command = async (...flags) =>
      (await run(recado.deployment, ['retry', '--since', since, ...flags])).stdout;

    expect(await command('--dry-run')).toBe(
      `shop\t${left.user}\t${left.id}\tm\nWould retry 1 failed message.\n`,
    );
    expect(await command()).toContain('Retrying 1 failed message.');
    await recado.api.settled();
    expect((await recado.api.get(left.path)).events.at(-1).content.parts).toEqual([{ text: 'ok' }]);
    expect(await command()).toBe('Retrying 0 failed messages.\n');
    expect(
      (await new Api(recado.api.url, 'first-key').request('POST', '/v1/admin/retry', { since })).status,
    ).toBe(401);
  });

  test('a turn that is rejected after its tool ran still shows the call, without the result', async () => {
    const session = newSession();
    recado.gemini.script = (asked) =>
      JSON.stringify(asked.results).includes('Relâmpago')
        ? { status: 400 }
        : callsOnce('busca_produtos_tool', { query: 'nike' })(asked);
    expect((await recado.api.say(session.path, 'compre')).error.code).toBe('model_rejected');

    recado.gemini.script = () => say('ok');
    await recado.api.say(session.path, 'e então?');
    const prompt = JSON.stringify(recado.gemini.asked.at(-1).request.contents);
    expect(prompt).toMatch(/compre.*busca_produtos_tool.*This call ran, and succeeded/);
    expect(prompt).not.toContain('Relâmpago');
  });

  test('a person can take a session before its first message, and give it back', async () => {
    const session = newSession();
    expect((await recado.api.request('POST', `${session.path}/handoff`)).status).toBe(202);
    expect((await recado.api.say(session.path, 'oi')).status).toBe('handed_off');
    await recado.api.request('POST', `${session.path}/handback`);
    expect((await recado.api.say(session.path, 'oi')).status).toBe('answered');
  });

  test("an export holds none of the app's state that another user wrote", async () => {
    const app = unique('app');
    const [ana, eva] = [newSession({ app }), newSession({ app })];
    await recado.api.request('PUT', eva.path, { state: { 'app:lastBuyer': 'eva' } });
    await recado.api.request('PUT', ana.path, { state: { 'user:size': 38 } });
    expect((await recado.api.get(`${ana.userPath}/export`)).sessions[0].state).toEqual({ 'user:size': 38 });
  });
}
