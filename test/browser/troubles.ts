// What the dashboard says when users go unanswered, and what an operator can do about it.
import { say, until } from '@recado/testing';
import type { Page } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { newSession } from '../behaviour/recado.ts';
import { operatorIn } from './operator.ts';

export function troubles(recado, tab, webhook) {
  const { open, openTimeline, button, enter, reach, see, takePhone, expectToFit } = operatorIn(tab);
  let page: Page;
  beforeEach(() => {
    page = tab.page;
    return takePhone();
  });

  const region = (name) => page.getByRole('region', { name });
  const send = ({ path }, id) => recado.api.request('POST', `${path}/messages`, { id, text: id });
  const outcomeOf = ({ path }, id) => recado.api.get(`${path}/messages/${id}?wait=60`);
  const never = () => new Promise(() => {});

  test('the overview names a failing model and a failing webhook, since when, and who waits', async () => {
    await open('');
    await see('All is well');

    const [waits, isOwed] = [newSession({ app: 'patient' }), newSession({ app: 'hooked' })];
    recado.gemini.script = ({ model }) =>
      model === 'gemini-patient' ? { status: 503, message: 'overloaded' } : say('ok');
    webhook.trouble = () => ({ status: 500 });
    await send(waits, 'm');
    await recado.api.say(isOwed.path, 'oi');

    await see('2 problems');
    expect(await page.getByRole('alert').allInnerTexts()).toEqual(
      expect.arrayContaining([
        expect.stringMatching(
          /^A model is failing\s+Since .*gemini-patient: Gemini answered 503: overloaded$/s,
        ),
        expect.stringMatching(/^Replies are not being delivered\s+Since .*hooked.*500/s),
      ]),
    );
    await see('Not delivered', region('Waiting now'));
    await see('1 waiting', region('Messages, last hour'));
    await see('1 answered', region('Messages, last hour'));
    await expectToFit();

    await openTimeline(isOwed);
    await see('A reply has not reached the user.');
    await open('');
    await enter(region('Waiting now').getByRole('link', { name: waits.user }));
    await see('Waiting to try again');
    await see('gemini-patient: 503');
    await expectToFit();

    recado.gemini.script = () => say('ok');
    webhook.trouble = () => undefined;
    await open('');
    await see('All is well');
  });

  test('those who got the apology are found by outcome, error and time, and retried one or all', async () => {
    const sessions = [403, 429, 429, 503].map((status) => ({ ...newSession({ app: 'restless' }), status }));
    const [denied, limited, alsoLimited, answeredSince] = sessions;
    for (const { path, status } of sessions) {
      recado.gemini.script = () => ({ status });
      await recado.api.say(path, 'oi');
    }
    recado.gemini.script = () => ({ status: 429 });
    await recado.api.say(limited.path, 'oi?');
    recado.gemini.script = ({ message }) => say(`Re: ${message}`);
    await recado.api.say(answeredSince.path, 'e agora?');

    await open('');
    await see('Users are unanswered');
    await expectToFit();
    await enter(page.getByRole('link', { name: 'Open the 3 sessions' }));
    const rowOf = ({ user }) => page.getByRole('row').filter({ hasText: user });
    await see('The provider refused the key or the model name', rowOf(denied));
    await expectToFit();

    await reach(page.getByLabel('Time'));
    await Promise.all([page.waitForResponse(/unanswered.*since=hour/), page.keyboard.press('Home')]);
    await see('3 sessions');
    await reach(page.getByLabel('Error'));
    await page.keyboard.press('ArrowDown');
    await rowOf(denied).waitFor({ state: 'detached' });
    await enter(button('Retry all 2 failed'));
    await see('Answering 2 sessions again.');
    await see('Moved on', rowOf(alsoLimited));
    await recado.api.settled();
    const repliesIn = async ({ path }) =>
      (await recado.api.get(path)).events.filter(({ content }) => content?.parts[0].text?.startsWith('Re: '));
    expect(await Promise.all(sessions.map(async (one) => (await repliesIn(one)).length))).toEqual([
      0, 2, 1, 1,
    ]);

    await open('unanswered');
    await see('1 session');
    await enter(button('Retry', rowOf(denied)));
    await see('Moved on', rowOf(denied));
    await enter(button('Clear the ended'));
    await see('No session matches');
    expect(await repliesIn(denied)).toHaveLength(1);
  });

  test('a turn shows every model call with its error, and its real outcome', async () => {
    const session = newSession({ app: 'careful' });
    const replies = [{ status: 429, message: 'slow down' }, say(''), say('At last.')];
    recado.gemini.script = () => replies.shift() ?? say('');
    await recado.api.say(session.path, 'oi');
    await recado.api.say(session.path, 'e agora?');

    await openTimeline(session);
    const [first, second] = [0, 1].map((index) => page.getByRole('article').nth(index));
    expect(await first.innerText()).toMatch(
      /^Answered.*gemini-first: 429.*slow down.*gemini-second.*reply was empty.*gemini-second.*At last/s,
    );
    expect(await second.innerText()).toMatch(
      /^Fallback reply\s+The model said nothing(.*reply was empty){3}/s,
    );
    expect(await second.locator('.kind.model').count()).toBe(3);
    await see('Fallback reply', page.getByRole('list', { name: 'Progress through the pipeline' }));
    await expectToFit();
    await open('sessions', { text: session.id });
    await see('Fallback reply', page.getByRole('row').last());
  });

  test('messages behind a hung turn are shown and exported, and it is cancelled alone or with them', async () => {
    const session = newSession({ app: 'patient' });
    recado.gemini.script = never;
    for (const id of ['first', 'second', 'third']) await send(session, id);
    await until('the model is asked', () => recado.gemini.asked.length > 0);

    expect((await recado.api.get(`${session.userPath}/export`)).pending).toMatchObject(
      ['first', 'second', 'third'].map((text) => ({ sessionId: session.id, id: text, parts: [{ text }] })),
    );
    await open('chat', { app: session.app, user: session.user, session: session.id });
    await see('Working…');
    await see('third', page.locator('.bubble.queued'));
    expect(await page.locator('.bubble').allInnerTexts()).toEqual(['first', 'Working…', 'second', 'third']);
    await expectToFit();
    await openTimeline(session);
    await see('Waiting for the model');
    await see('third', region('Queued'));
    expect(await region('Queued').locator('p').allInnerTexts()).toEqual(['second', 'third']);
    await expectToFit();

    await enter(button('Cancel the turn'));
    expect(await outcomeOf(session, 'first')).toMatchObject({ status: 'cancelled' });
    await until('the next turn has begun', () => recado.gemini.asked.length > 1);
    const cancel = (upTo) => recado.api.request('POST', `${session.path}/cancel`, { upTo });
    expect([(await cancel('first')).status, (await cancel('fourth')).status]).toEqual([202, 404]);
    await enter(button('Cancel all 2 messages'));
    expect(await outcomeOf(session, 'third')).toMatchObject({ status: 'cancelled' });
    await see('Cancelled', page.getByRole('list', { name: 'Progress through the pipeline' }));
    await see('Cancelled', page.getByRole('article').nth(2));
    expect(await page.locator('main .good').count()).toBe(0);
  });

  test('a mistyped user is neither exported nor said to be erased', async () => {
    const { app, user, path } = newSession({ app: 'patient' });
    await recado.api.say(path, 'oi');
    await open('memory', { app, user: user.toUpperCase() });
    await see(/^Nothing is held on/);
    await enter(button('Export the user'));
    await see(/^No file was saved. Nothing is held on/);
    await enter(button('Erase the user…'));
    await see(/^Nothing is held on/, page.getByRole('dialog'));
    await page.keyboard.type(`${user.toUpperCase()}\n`);
    await see(/^There was nothing to erase/);

    await page.getByLabel('User').fill(user);
    await enter(button('Erase the user…'));
    await see('1 live session and 1 message', page.getByRole('dialog'));
    await expectToFit();
    await page.keyboard.type(`${user}\n`);
    await see(`Erased 1 live session and 1 message of ${user}. Now held: nothing.`);
  });

  test('a replay does what was shown, though the service changed during the dry run', async () => {
    const session = newSession({ app: 'patient' });
    await recado.api.say(session.path, 'oi');
    await open('replay');
    await page.getByLabel('Which records').selectOption('session');
    await until('the form has an app', () => page.getByLabel('Their app').inputValue());
    await page.getByLabel('Session id').fill(session.id);
    let hasChanged = false;
    await page.route('**/replay', (route) =>
      until('the form has changed', () => hasChanged).then(() => route.continue()),
    );
    const asked = [];
    page.on(
      'request',
      (request) => request.url().endsWith('/admin/replay') && asked.push(request.postDataJSON()),
    );

    await page.keyboard.press('Enter');
    await page.locator('button[aria-disabled=true]').waitFor();
    await reach(page.getByRole('radio', { name: /^memory/ }));
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    hasChanged = true;
    await page.locator('button[aria-disabled=false]').waitFor();
    expect(await region('Dry run and progress').count()).toBe(0);

    await enter(button('Dry run'));
    await see(`To agent: the records of the session ${session.id}`);
    await expectToFit();
    await enter(button('Replay 1 record'));
    await see('Replayed 1 record.');
    expect(new Set(asked.filter(({ dryRun }) => !dryRun).map(({ service }) => service))).toEqual(
      new Set(['agent']),
    );
  });

  test('a refusal is in plain words', async () => {
    await open('sessions/timeline', { app: 'patient', user: 'x'.repeat(256) });
    await see("The user's id must have 1 to 255 characters. The session's id is missing.");
    await expectToFit();
    await open('chat', { app: 'patient', user: 'ana', session: 'long' });
    await page.getByLabel('Message').fill('x'.repeat(100_001));
    await page.keyboard.press('Enter');
    await see('The text may have at most 100,000 characters.');
  });
}
