// What an operator can learn of a session that went well: its prompts, its cost, and what its user thought.
import { call, say, unique, until } from '@recado/testing';
import type { Page } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { callsOnce, newSession, textEvent } from '../behaviour/recado.ts';
import { operatorIn } from './operator.ts';

export function insights(recado, tab) {
  const { open, openTimeline, button, enter, reach, see, takePhone, expectToFit } = operatorIn(tab);
  let page: Page;
  beforeEach(() => {
    page = tab.page;
    return takePhone();
  });

  test('the chat keeps what was typed when the user changes, streams the reply, and picks a choice', async () => {
    const user = unique('guest');
    let hasSeenHalf = false;
    recado.gemini.script = ({ results }) =>
      results.length === 0
        ? call('rooms')
        : { ...say('Which one?'), heldUntil: until('half is seen', () => hasSeenHalf) };
    await open('chat', { app: 'hotel', user: 'you', session: 'first' });
    await page.getByLabel('Message').fill('A room, please');
    await reach(page.getByLabel('User'));
    const stream = page.waitForResponse((response) =>
      response.url().includes(`/api/stream?app=hotel&user=${user}`),
    );
    await page.keyboard.type(user);
    await page.keyboard.press('Tab');
    await stream;
    await enter(page.getByLabel('Message'));

    await see('Which', page.getByRole('log'));
    await expectToFit();
    hasSeenHalf = true;
    await button('Sea view').waitFor();
    recado.gemini.script = ({ message }) => say(`${message} it is.`);
    await enter(button('Sea view'));
    await button('Sea view').waitFor({ state: 'detached' });
    await see('Sea view it is.');
    expect(await page.locator('.bubble').allInnerTexts()).toEqual([
      'A room, please',
      'Which one?',
      'Sea view',
      'Sea view it is.',
    ]);
    expect((await recado.api.get(`/v1/apps/hotel/users/${user}/sessions`)).sessions).toHaveLength(1);
  });

  test('sessions are found whatever the case, accents and spaces around', async () => {
    const users = ['joão', 'Joa\u0303o', 'JOAO', 'jo.o', 'Иван'];
    for (const user of users) await recado.api.request('PUT', newSession({ app: 'patient', user }).path);
    await open('sessions');
    for (const [text, found] of [
      [' JOÃO ', users.slice(0, 3)],
      ['O.O', ['jo.o']],
      ['иВАН', ['Иван']],
    ]) {
      await reach(page.getByRole('searchbox'));
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.type(`${text}\n`);
      const shown = async () => (await page.locator('td:nth-child(2)').allInnerTexts()).sort();
      await expect.poll(shown, { timeout: 30_000 }).toEqual(found.toSorted());
    }
    await expectToFit();
  });

  test('a model call shows its exact prompt, and what was recalled and why', async () => {
    const earlier = newSession({ app: 'hotel' });
    await recado.api.say(earlier.path, 'I am allergic to feathers');
    await recado.api.finish(earlier.path);
    const session = newSession({ app: 'hotel', user: earlier.user });
    await recado.api.say(session.path, 'Are there feathers in the pillows?');
    const { systemInstruction, contents } = recado.gemini.asked.at(-1).request;
    expect(JSON.stringify(contents)).not.toContain('score');

    await openTimeline(session);
    await enter(page.locator('summary', { hasText: 'gemini' }));
    await see(
      new RegExp(
        `allergic to feathers\\s+↳ user, .* in ${earlier.id}\\s+↳ score [\\d.]+, for the words feathers`,
      ),
    );
    await expectToFit();
    await enter(button('Show the prompt'));
    const texts = page.getByRole('dialog').locator('pre').filter({ visible: true });
    await texts.first().waitFor();
    expect(await texts.allTextContents()).toEqual(
      [systemInstruction, ...contents].flatMap(({ parts }) => parts.map(({ text }) => text)),
    );
    await expectToFit();
    await enter(page.getByRole('dialog').locator('summary'));
    await see(/The tool refund/);
    await page.keyboard.press('Escape');
    await button('Show the prompt').and(page.locator(':focus')).waitFor();
  });

  test('cost, cached share and feedback are shown for a session', async () => {
    const [session, other] = [newSession({ app: 'priced' }), newSession({ app: 'priced' })];
    recado.gemini.script = () => ({ ...say('ok'), cachedTokens: 4 });
    for (const [{ path }, id, feedback] of [
      [session, 'a', { score: 1 }],
      [session, 'b', { score: -1, comment: 'Too curt' }],
      [other, 'c', { score: 1 }],
    ]) {
      await recado.api.say(path, 'oi', id);
      await recado.api.request('POST', `${path}/messages/${id}/feedback`, feedback);
    }

    await openTimeline(session);
    const region = (name) => page.getByRole('region', { name, exact: true });
    expect(await region('Cost and feedback').innerText()).toMatch(
      /Cost\s+0\.032.*Cached\s+40%.*1 up, 1 down/s,
    );
    await see('Thumbs down Too curt', page.getByRole('article').last());
    await expectToFit();
  });

  test("a long session opens at its end, with the hand-off's reason first, and with what is kept for the hand-back", async () => {
    const session = newSession({ app: 'hotel' });
    await recado.api.request('PUT', session.path);
    for (let after = 0; after < 12; after++)
      await recado.api.request('POST', `${session.path}/events`, {
        after,
        event: textEvent(`Number ${after}`),
      });
    recado.gemini.script = callsOnce('handoff', { reason: 'Wants the manager' });
    await recado.api.say(session.path, 'This is absurd');
    await recado.api.request('POST', `${session.path}/triggers?wait=60`, { text: 'Offer a late check-out' });

    await open('sessions', { only: 'handedOff', text: session.id });
    await see('Hand-off: Wants the manager');
    await enter(page.getByRole('link', { name: session.id }));
    const last = page.getByRole('article').last();
    await last.and(page.locator(':focus')).waitFor();
    expect(await last.innerText()).toMatch(/Wants the manager.*This is absurd/s);
    const kept = page.getByRole('region', { name: 'Kept for the hand-back' });
    await see('Offer a late check-out', kept);
    expect((await kept.boundingBox()).y).toBeLessThan(page.viewportSize().height);
    await expectToFit();

    recado.gemini.script = () => say('ok');
    await enter(button('Finish'));
    await see('Offer a late check-out', page.getByRole('article'));
    await kept.waitFor({ state: 'detached' });
  });
}
