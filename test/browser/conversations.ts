// The operator's part in a conversation: approvals, a person's replies, and the turns that no user starts.
import { call, say, until } from '@recado/testing';
import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { callsOnce, newSession } from '../behaviour/recado.ts';
import { operatorIn } from './operator.ts';

export function conversations(recado, tab, dashboard) {
  const { open, openTimeline, press, see } = operatorIn(tab);
  let page: Page;
  beforeAll(() => {
    page = tab.page;
  });

  const newGuest = () => newSession({ app: 'hotel' });
  const cardOf = ({ user }) => page.getByRole('article', { name: user });
  const decide = (id, decision) =>
    recado.api.request('POST', `/v1/apps/hotel/approvals/${id}?wait=60`, decision);
  const pending = async () => (await recado.api.get('/v1/apps/hotel/approvals')).approvals;
  const eventsOf = async ({ path }) => (await recado.api.get(path)).events;

  /** Has the model call a tool, and gives the guest with the id of what the call waits for. */
  async function asking(tool, args = {}, guest = newGuest()) {
    recado.gemini.script = callsOnce(tool, args, 'Noted.');
    const { waitingFor } = await recado.api.say(guest.path, `Please ${tool}`);
    return { ...guest, waitId: waitingFor?.[0].id };
  }

  test('approvals are counted, shown whole, and decided with the keyboard', async () => {
    const reason = `<img src=x>\u202e${'long '.repeat(5_000)}end`;
    const first = await asking('refund', { amount: 120, reason });
    const second = await asking('refund', { amount: 9 });
    await open('');
    await page.getByRole('link', { name: 'Approvals 2' }).press('Enter');
    const shown = await cardOf(first).locator('pre').textContent();
    expect(JSON.parse(shown)).toEqual({ amount: 120, reason });
    expect(shown).toContain('<img src=x>\\u202e');
    expect(await cardOf(first).innerText()).toMatch(/For the operator.*hotel.*Expires .*, in 23 h/s);

    await cardOf(first).getByLabel('Note').fill('Once only');
    await page.keyboard.press('Enter');
    expect(await pending()).toHaveLength(2);

    const placeOfSecond = () => cardOf(second).evaluate((card) => card.offsetTop);
    const place = await placeOfSecond();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see('You approved it.');
    await page.getByRole('link', { name: 'Approvals 1' }).waitFor();
    expect(await placeOfSecond()).toBe(place);

    await press('Refuse', cardOf(second));
    await see('You refused it.');
    await cardOf(first).getByRole('link', { name: first.id }).click();
    const [asked, approved] = [0, 1].map((index) => page.getByRole('article').nth(index));
    await see('Answered', approved);
    expect(await asked.innerText()).toMatch(/refund\s+Needs approval.*Asked to approve refund.*Noted/s);
    expect(await asked.innerText()).not.toMatch(/Error|no result yet/);
    await approved.locator('summary', { hasText: 'refund' }).click();
    expect(await approved.innerText()).toMatch(
      /refund was approved by Admin\.\nNote: Once only.*"refunded"/s,
    );

    await openTimeline(second);
    await see('refund was refused by Admin.');
    await see('Not run');
  });

  test("a user's approval is listed, and neither the page nor its route decides it", async () => {
    const guest = await asking('upgrade');
    await open('approvals');
    await see('Only the user may decide this one.', cardOf(guest));
    expect(await cardOf(guest).getByRole('button').count()).toBe(0);

    const decision = { app: 'hotel', id: guest.waitId, approved: true };
    expect(await dashboard.request('POST', '/api/decision', decision)).toMatchObject({
      status: 400,
      body: { detail: 'Only the user may decide this approval.' },
    });
    expect(await pending()).toHaveLength(1);

    await decide(guest.waitId, { approved: false });
    await see(/^No longer pending/, cardOf(guest));
    await press('Clear the ended');
    await see('No approval is pending');
  });

  test('a decision that differs, repeats another or comes too late is told so', async () => {
    const [differs, repeats, late] = [await asking('refund'), await asking('refund'), await asking('hold')];
    await recado.api.get(`${late.path}/messages/${late.waitId}?wait=60`);
    // The page has the list from before all three ended.
    const json = await dashboard.get('/api/approvals');
    json.approvals.push({ ...json.approvals[0], id: late.waitId, userId: late.user });
    await page.route('**/api/approvals', (route) => route.fulfill({ json }));
    for (const { waitId } of [differs, repeats]) await decide(waitId, { approved: false });

    await open('approvals');
    await press('Approve', cardOf(differs));
    await see('This approval was refused, and that stands.', cardOf(differs));
    await press('Refuse', cardOf(repeats));
    await see('It was refused already. The first name and note stand.', cardOf(repeats));
    await press('Approve', cardOf(late));
    await see('This approval has expired, and that stands.', cardOf(late));

    await openTimeline(late);
    await see('The approval of hold expired before anyone decided.');
  });

  test('an operator goes from a timeline to the inbox, and writes once despite a lost answer', async () => {
    const guest = newGuest();
    await recado.api.say(guest.path, 'The shower is cold');
    await recado.api.request('POST', `${guest.path}/handoff`, { reason: 'An upset guest' });
    await openTimeline(guest);
    await see('An upset guest', page.getByRole('article'));
    await page.getByRole('link', { name: 'Open in the inbox' }).click();
    await see('The shower is cold', page.getByRole('region', { name: 'Conversations' }));

    const words = 'A <b>plumber</b> is coming.';
    await page.route('**/api/reply', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await page.getByLabel('Reply').fill(words);
    await press('Take and send');
    await see('The dashboard cannot be reached.');
    await page.reload();
    await page.getByLabel('Reply').evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]);
    await until('the reply is sent', async () => (await page.getByLabel('Reply').inputValue()) === '');
    await press('Hand back');
    await see('Web · With the assistant');

    expect(await recado.api.say(guest.path, 'Hello again')).toMatchObject({ status: 'answered' });
    expect(
      (await eventsOf(guest)).filter(({ author, content }) => author === 'person' && content),
    ).toHaveLength(1);
    await open('chat', { app: 'hotel', user: guest.user, session: guest.id });
    await see('Hello again');
    expect(await page.getByRole('log').innerText()).toMatch(
      /Hand-off\s+An upset guest\s+Person: Admin\s+A <b>plumber/,
    );
  });

  test('a yes while a person has the session says that it waits for the hand-back', async () => {
    const guest = await asking('refund');
    await open('inbox', { app: 'hotel', user: guest.user, session: guest.id });
    await press('Take');
    await see('Web · With you');
    await press('Approve', cardOf(guest));
    await see('You approved it. That takes effect when the session is handed back.');
    await press('Hand back');
    await openTimeline(guest);
    await see('refund was approved by Admin.', page.getByRole('article'));
    expect(await page.getByRole('article').allInnerTexts()).toEqual([
      expect.stringMatching(/^Answered.*Please refund/s),
      expect.stringMatching(/^Handed back.*Hand-back.*The agent has the session again/s),
      expect.stringContaining('refund was approved'),
    ]);
  });

  test('a refusal that is kept for the hand-back says that it is one', async () => {
    const guest = await asking('refund');
    await recado.api.request('POST', `${guest.path}/handoff`);
    await decide(guest.waitId, { approved: false, by: 'Bia', note: 'Too late' });
    await openTimeline(guest);
    await see(
      'refund was refused by Bia. Note: Too late',
      page.getByRole('region', { name: 'Kept for the hand-back' }),
    );
  });

  test("a session shows what it waits for, but no callback's id, and then how each wait ended", async () => {
    const guest = await asking('book');
    const { waitId: approvalId } = await asking('refund', {}, guest);
    const trigger = (body) =>
      recado.api.request('POST', `${guest.path}/triggers`, {
        id: 'soon',
        text: 'Remind them of check-in',
        ...body,
      });
    await trigger({ at: new Date(Date.now() + 3.5 * 86_400_000).toISOString() });

    await openTimeline(guest);
    const waits = page.getByRole('region', { name: 'Waiting for' });
    await see('Remind them of check-in', waits);
    expect(await waits.innerText()).toMatch(
      /result of book\s+Expires.*refund, by the operator.*check-in\s+Due.*in 3 days/s,
    );
    await see('Interim result');
    const query = new URLSearchParams({ app: 'hotel', user: guest.user, session: guest.id });
    for (const view of ['waits', 'timeline'])
      expect(JSON.stringify(await dashboard.get(`/api/${view}?${query}`))).not.toContain(guest.waitId);

    await waits.getByRole('link', { name: 'refund' }).click();
    await cardOf(guest).and(page.locator(':focus')).waitFor();
    await page.goBack();
    recado.gemini.script = () => say('News for you.');
    await recado.api.request('POST', `/v1/apps/hotel/callbacks/${guest.waitId}`, { result: { room: 12 } });
    await trigger();
    await decide(approvalId, { approved: false });

    const turn = (index) => page.getByRole('article').nth(index);
    await see('Answered', turn(4));
    await waits.waitFor({ state: 'detached' });
    await turn(2).locator('summary', { hasText: 'book' }).click();
    expect(await turn(2).innerText()).toMatch(
      /Callback\s+The result of book came.*"room": 12.*News for you/s,
    );
    expect(await turn(3).innerText()).toMatch(/Trigger\s+Remind them of check-in.*News for you/s);
  });

  test('a burst in the chat gets one reply, and its timeline shows the dropped draft', async () => {
    const guest = newGuest();
    let areAllSent = false;
    recado.gemini.script = ({ message }) =>
      until('all are sent', () => areAllSent).then(() => say(`Re: ${message}`));
    await open('chat', { app: 'hotel', user: guest.user, session: guest.id });
    for (const text of ['Hi', 'I need a room', 'for two']) {
      await page.getByLabel('Message').fill(text);
      await page.keyboard.press('Enter');
      await see(text, page.getByRole('log'));
      await until('the model is asked', () => recado.gemini.asked.length > 0);
    }
    await see('3 messages with no outcome yet');
    areAllSent = true;
    await see('Re: for two', page.locator('.bubble:not(.writing)'));
    expect(await page.locator('.bubble').allInnerTexts()).toEqual([
      'Hi',
      'I need a room',
      'for two',
      'Re: for two',
    ]);
    expect(await page.locator('.bubble.queued').count()).toBe(0);

    await openTimeline(guest);
    expect(await page.getByRole('article').innerText()).toMatch(
      /Hi.*room\s*merged.*two\s*merged.*Draft dropped.*Re: for two/s,
    );
  });

  test("a turn shows its choices, a hook's error, and why the model handed off", async () => {
    const guest = await asking('rooms');
    await asking('unlock', {}, guest);
    await asking('handoff', { reason: 'Wants the manager' }, guest);
    await openTimeline(guest);
    await see('<b>Garden</b>', page.getByRole('list', { name: 'Choices offered' }));
    await see('beforeTool failed: the key desk is closed');
    await see('Wants the manager');
  });

  test('the operator is told of an overtaken request, and asked before an approved call is cancelled', async () => {
    const guest = await asking('refund', { amount: 300 });
    let mayAnswer = false;
    recado.gemini.script = () => until('it may answer', () => mayAnswer).then(() => say('Noted.'));
    await recado.api.request('POST', `${guest.path}/messages`, { text: 'Sorry, 30' });
    await open('approvals');
    await see(/^The user has written since/, cardOf(guest));

    await recado.api.request('POST', `/v1/apps/hotel/approvals/${guest.waitId}`, { approved: true });
    await openTimeline(guest);
    await see('refund was approved.', page.getByRole('region', { name: 'Queued' }));
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.message()));
    await page.getByRole('button', { name: 'Cancel all 2 messages' }).click();
    expect(await asked).toContain('approved and has not run yet: refund');
    expect((await recado.api.get(`${guest.path}/messages/${guest.waitId}?wait=60`)).status).toBe('cancelled');
    mayAnswer = true;
  });

  test('another site can neither decide nor reply', async () => {
    for (const path of ['/api/decision', '/api/reply'])
      expect((await dashboard.request('POST', path, {}, { origin: 'http://other.example' })).status).toBe(
        403,
      );
  });

  test('a full inbox says so, and the navigation counts beyond it', async () => {
    recado.gemini.script = ({ results }) =>
      results.length > 0
        ? say('Noted.')
        : { parts: Array.from({ length: 21 }, (_, amount) => call('refund', { amount }).parts[0]) };
    await Promise.all(Array.from({ length: 48 }, () => recado.api.say(newGuest().path, 'Refund it all')));
    await open('approvals');
    await see(/^The list is full: it holds the 1,000 that expire first/);
    await page.locator('nav').getByRole('link', { name: 'Approvals 1,008' }).waitFor();
  });
}
