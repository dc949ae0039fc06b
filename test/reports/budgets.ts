import { call, say, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { isLesson } from '../behaviour/profile.ts';
import { newSession, obeys, order } from '../behaviour/recado.ts';
import { hearing, voiceNote } from '../behaviour/voice.ts';

const BUDGET_REPLY = {
  status: 'failed',
  error: { code: 'budget_reached' },
  reply: { text: 'We will get back to you.' },
};

/** Each app may spend 5, and each call of a model costs 1. */
export function budgets(recado) {
  const post = (session, route, body) => recado.api.request('POST', `${session.path}/${route}`, body);
  const read = (session, id) => recado.api.get(`${session.path}/messages/${id}`);
  const untilProblem = (app, pattern) =>
    until(`${app} has a problem like ${pattern}`, async () =>
      (await recado.api.get('/v1/status')).problems.some(
        ({ kind, detail }) => kind === 'app' && detail.includes(`"${app}"`) && pattern.test(detail),
      ),
    );
  async function spend(session, calls) {
    for (let count = 0; count < calls; count++)
      expect(await recado.api.say(session.path, 'hello')).toMatchObject({ status: 'answered' });
  }
  async function restartWith(monthly) {
    await recado.deployment.kill('', 'SIGTERM');
    recado.deployment.settings.BUDGET = String(monthly);
    await recado.deployment.startMissing();
  }

  test.concurrent('a turn that has begun goes on, and the next goes to a person, if one is there', async () => {
    const [spender, byDay, byNight] = [1, 2, 3].map(() => newSession({ app: 'staffed' }));
    recado.gemini.script = obeys;
    await spend(spender, 4);
    expect(await recado.api.say(spender.path, order('look_up'))).toMatchObject({ status: 'answered' });

    expect(await recado.api.say(byDay.path, 'hello')).toMatchObject({
      status: 'handed_off',
      handoffReason: expect.stringContaining('budget'),
    });
    const atNight = await post(byNight, 'messages?wait=60', { text: 'hello', state: { isNight: true } });
    expect(atNight.body).toMatchObject(BUDGET_REPLY);

    // The follow-up of a case that was closed unanswered does not hand off again.
    await post(byDay, 'finish');
    const report = await recado.report('staffed');
    expect(report).toMatchObject({
      handoffs: 1,
      failures: { budget_reached: 2 },
      budget: { monthly: 5, spent: 6 },
    });
    expect(recado.gemini.asked).toHaveLength(6);
  });

  test('it warns at 80%. At the limit no model is called, and what can wait goes on once the budget is raised', async () => {
    const session = newSession({ app: 'thrifty' });
    recado.gemini.script = hearing((asked) =>
      isLesson(asked) ? call('change_profile', { changes: [] }) : say('ok'),
    );
    await spend(session, 4);
    await untilProblem('thrifty', /spent 80% of its budget of 5/);
    await spend(session, 1);
    await untilProblem('thrifty', /has reached its budget/);
    const announced = await until('the feed tells of it', async () =>
      (await recado.api.get('/v1/apps/thrifty/events')).events.find(({ type }) => type === 'budget.reached'),
    );
    expect(announced.data).toMatchObject({ app: 'thrifty', spent: 5, monthly: 5 });

    const embedded = [];
    recado.gemini.embedder = (vectors, texts) => embedded.push(...texts) && vectors;
    const trigger = (await post(session, 'triggers', { id: 'reminder', text: 'Remind them.' })).body;
    const refused = (await post(session, 'messages?wait=60', { parts: [voiceNote('hello')] })).body;
    expect(refused).toMatchObject(BUDGET_REPLY);
    const withoutVector = async () => (await recado.api.get('/v1/status')).vectors.fallback;
    const ofOthers = await withoutVector();
    await post(session, 'finish');
    await until('the session is indexed', async () => (await withoutVector()) > ofOthers);
    expect((await recado.api.search(session.memory, 'hello')).memories).not.toEqual([]);
    expect(await read(session, trigger.id)).toMatchObject({ status: 'pending' });
    expect([recado.gemini.asked.length, embedded]).toEqual([5, []]);
    expect(await recado.api.say(newSession({ app: 'desk' }).path, 'hello')).toMatchObject({
      status: 'answered',
    });

    await restartWith(1_000);
    await until('the trigger has run', async () => (await read(session, trigger.id)).status === 'answered');
    await until('the profile is learned', () => recado.gemini.asked.some(isLesson));
    await until('the vectors are made', async () => (await withoutVector()) === 0);
    expect((await post(session, `messages/${refused.id}/retry?wait=60`)).body).toMatchObject({
      status: 'answered',
    });
    expect((await recado.api.settled()).problems.filter(({ kind }) => kind === 'app')).toEqual([]);
  });

  test('a trigger that was queued before the limit waits too, and does not hold back a message', async () => {
    await restartWith(1);
    const session = newSession({ app: 'queued' });
    let isQueued = false;
    recado.gemini.script = () => until('they are queued', () => isQueued).then(() => say('ok'));
    await post(session, 'messages', { text: 'hello' });
    for (const id of ['wanted', 'withdrawn']) await post(session, 'triggers', { id, text: `The ${id} one.` });
    isQueued = true;
    expect(await recado.api.say(session.path, 'and this?')).toMatchObject(BUDGET_REPLY);
    await recado.api.request('DELETE', `${session.path}/triggers/withdrawn`);
    expect(recado.gemini.asked).toHaveLength(1);

    await restartWith(1_000);
    const events = async () => JSON.stringify((await recado.api.get(session.path)).events);
    await until(
      'both have run',
      async () => /wanted one/.test(await events()) && /withdrawn one/.test(await events()),
    );
    await recado.api.settled();
    expect(recado.gemini.asked.slice(1).map(({ message }) => message)).toEqual(['The wanted one.']);
  });
}
