// A page shows the user and the session that were asked for, and all of them.
import { unique, until } from '@recado/testing';
import type { Page } from 'playwright-core';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { newSession, textEvent } from '../behaviour/recado.ts';
import { operatorIn } from './operator.ts';

export function finding(recado, tab) {
  const { open, openTimeline, button, reach, press, see, takePhone, expectToFit } = operatorIn(tab);
  let page: Page;
  beforeEach(() => {
    page = tab.page;
    return takePhone();
  });

  const eventually = (read) => expect.poll(read, { timeout: 30_000 });

  test('a profile entry goes to the user who was typed last, and the page follows what is held', async () => {
    const [first, second] = [newSession({ app: 'patient' }), newSession({ app: 'patient' })];
    await recado.api.say(first.path, 'I prefer linen');
    await recado.api.finish(first.path);
    await open('memory', { app: 'patient', user: first.user, query: 'linen' });
    await see(`Profile of ${first.user} in patient`);
    await see('I prefer linen');

    await page.getByLabel('User').fill(second.user);
    await page.getByLabel('New entry').fill('Vegan');
    await see(`Profile of ${second.user} in patient`);
    await see('Nothing found');
    await see(/^Nothing is held on/);
    await press('Add');
    await see(`Held on ${second.user}: 1 profile entry.`);
    await expectToFit();
    const entriesOf = async ({ userPath }) => (await recado.api.get(`${userPath}/profile`)).entries;
    expect([await entriesOf(first), await entriesOf(second)]).toMatchObject([[], [{ text: 'Vegan' }]]);

    const accept = (dialog) => dialog.accept();
    page.on('dialog', accept);
    onTestFinished(() => page.off('dialog', accept));
    await page.goBack();
    await button('Forget the session…').first().click();
    await see('Nothing found');
    await see(`Held on ${first.user}: 1 live session and 1 message.`);
  });

  test("one user's session 1 is replayed and has its jobs found, whatever the accents", async () => {
    const name = unique('José');
    const [own, other] = [name, unique('user')].map((user) => newSession({ app: 'patient', user, id: '1' }));
    for (const { path } of [own, other, other]) await recado.api.say(path, 'oi');

    await open('replay');
    await page.getByRole('radio', { name: /^agent/ }).check();
    await page.getByLabel('Which records').selectOption('session');
    await page.getByLabel('Session id').fill('1');
    await eventually(() => page.getByLabel('Their app').inputValue()).toBe('patient');
    await press('Dry run');
    await see('Several users have a session "1". Give its app and its user too.');
    await page.getByLabel('User').fill(name);
    await press('Dry run');
    await see(`To agent: the records of the session 1 of ${name} in patient`);
    await expectToFit();
    await press('Replay 1 record');
    await see('Replayed 1 record.');

    const jobs = () => page.locator('td a').allInnerTexts();
    const ownJob = expect.stringContaining(`patient / ${name} / 1 /`);
    // A timeline that loads late leaves the focus where the keyboard has put it.
    let isReached = false;
    await page.route('**/api/**', (route) =>
      until('the link is reached', () => isReached).then(() => route.continue()),
    );
    await openTimeline(own);
    await reach(page.getByRole('link', { name: 'Its jobs' }));
    isReached = true;
    await page.getByRole('article').waitFor();
    await page.unrouteAll({ behavior: 'wait' });
    await page.keyboard.press('Enter');
    await eventually(jobs).toEqual([ownJob]);
    for (const text of [name.replace('José', 'jose'), name.normalize('NFD').toUpperCase()]) {
      await Promise.all([page.waitForResponse(/api\/jobs\?text/), open('jobs', { text })]);
      await eventually(jobs).toEqual([ownJob]);
    }
  });

  test('the chat reaches the start of a long session, and keeps it as the session grows', async () => {
    const session = newSession({ app: 'patient' });
    const texts = Array.from({ length: 410 }, (_, index) => `Number ${index}`);
    await recado.api.request('PUT', session.path);
    for (const [after, text] of texts.entries())
      await recado.api.request('POST', `${session.path}/events`, { after, event: textEvent(text) });

    await open('chat', { app: session.app, user: session.user, session: session.id });
    const bubbles = () => page.locator('.bubble').allInnerTexts();
    await eventually(bubbles).toEqual(texts.slice(210));
    await press('Show earlier messages');
    await eventually(bubbles).toEqual(texts.slice(10));
    const [log, read] = await Promise.all(
      [page.getByRole('log'), page.getByText('Number 210')].map((one) => one.boundingBox()),
    );
    expect([read.y > log.y, read.y < log.y + log.height]).toEqual([true, true]);
    await press('Show earlier messages');
    await eventually(bubbles).toEqual(texts);
    expect(await button('Show earlier messages').count()).toBe(0);

    await recado.api.say(session.path, 'One more');
    await eventually(bubbles).toEqual([...texts, 'One more', 'ok']);
  });
}
