import { say } from '@recado/testing';
import { test, world } from './guest.ts';
import { answeredBy, held } from './model.ts';

const QUESTION = 'Book the sea view for 2 nights?';

export function troubles() {
  test('35 quick messages get plain words at the limit, and are all answered in order', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const texts = Array.from({ length: 35 }, (_, at) => `Number ${at + 1}`);
    // All at once, so that a slow machine is no slower than the limit.
    await tab.field().evaluate((field, texts) => {
      for (const text of texts) {
        field.value = text;
        field.dispatchEvent(new Event('input'));
        field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
      }
    }, texts);

    await tab.see('Too many messages at once. The rest will be sent shortly.');
    expect(await tab.text('Not sent yet').count()).toBe(5);
    expect(await tab.page.getByRole('dialog').textContent()).not.toMatch(/RECADO|_/);
    expect((await tab.lines()).filter((line) => line.startsWith('Number'))).toEqual(texts);
    tab.patienceMs += 60_000;
    await tab.shows(...texts.flatMap((text) => [text, `Re: ${text}`]));
    expect(await guest.logged()).toEqual(texts);
    expect(await tab.page.getByRole('status').textContent()).toBe('');
  });

  test("a visitor's text that is too long stays in the field, under words that say so", async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const text = `${'word '.repeat(10_000)}!`;
    await tab.write(text);
    await tab.see('This message is too long. It can have up to 50,000 characters.');
    expect([await tab.field().inputValue(), await tab.button('Send').isDisabled()]).toEqual([text, true]);
    await tab.say('Shorter');
    expect([await guest.logged(), await tab.page.getByRole('alert').textContent()]).toEqual([
      ['Shorter'],
      '',
    ]);
  });

  test('what is sent while Recado is down is marked, survives a reload, and goes once and in order', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    guest.gateway.setDown(true);
    await tab.page
      .locator('input[type=file]')
      .setInputFiles({ name: 'leak.png', mimeType: 'image/png', buffer: world.photo });
    await tab.page.getByRole('img', { name: 'leak.png' }).waitFor();
    await tab.write('The tap leaks');
    await tab.write('In room 12');
    await expect.poll(() => tab.text('Not sent yet').count()).toBe(2);

    await tab.page.reload();
    await tab.shows('Hello', 'Re: Hello', 'The tap leaks', 'In room 12');
    await tab.page.getByRole('img', { name: 'leak.png' }).waitFor();
    expect(await tab.text('Not sent yet').count()).toBe(2);
    expect(await tab.page.getByRole('status').textContent()).toMatch(/^No connection/);

    guest.gateway.loseAnswerOnce = /^POST .*\/messages$/;
    guest.gateway.setDown(false);
    await tab.shows(
      'Hello',
      'Re: Hello',
      'The tap leaks',
      'I see image/png.',
      'In room 12',
      'Re: In room 12',
    );
    expect(await guest.logged()).toEqual(['Hello', 'The tap leaks', 'In room 12']);
    expect(await tab.text('Not sent yet').count()).toBe(0);
  });

  test('of Confirm and then Decline while offline, the first stands and shows, and leaves a line', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.write('Book it');
    await tab.button('Decline').waitFor();
    await guest.context.setOffline(true);
    // Both taps land before the page can draw again.
    await tab.page.getByRole('group', { name: QUESTION }).evaluate((card) => {
      for (const button of card.querySelectorAll('button')) button.click();
    });
    await tab.see('Not sent yet');
    await tab.shows('Book it', 'Please confirm.', QUESTION, 'You confirmed');
    expect(await tab.button('Decline').count()).toBe(0);

    await guest.context.setOffline(false);
    const lines = ['Book it', 'Please confirm.', QUESTION, 'You confirmed', 'It is booked.'];
    await tab.shows(...lines);
    expect(guest.gateway.requests.filter((line) => /^POST .*approvals/.test(line))).toHaveLength(1);

    // The line is in the log too, from which a chat that the browser has dropped is read again.
    await tab.press('New chat');
    await tab.press('Back to the previous chat');
    await tab.shows(...lines);
  });

  test('a request for approvals that fails is tried again, and Decline leaves its line', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    // The first answer that lists the approval is lost.
    let hasFailed = false;
    await tab.page.route('**/approvals', async (route) => {
      const response = await route.fetch();
      if (hasFailed || (await response.json()).approvals.length === 0) return route.fulfill({ response });
      hasFailed = true;
      return route.abort();
    });
    await tab.write('Book it');
    await tab.press('Decline');
    expect(hasFailed).toBe(true);
    await tab.shows(
      'Hello',
      'Re: Hello',
      'Book it',
      'Please confirm.',
      QUESTION,
      'You declined',
      'Nothing is booked.',
    );
    await tab.page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  test('a chat whose session is deleted starts afresh, also if that happens while its page is closed', async ({
    guest,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    await world.api.request('DELETE', guest.session);
    await tab.shows();
    await tab.say('Again');
    await tab.shows('Again', 'Re: Again');

    await tab.page.close();
    await world.api.request('DELETE', guest.session);
    for (const text of ['One', 'Two']) await world.api.say(guest.session, text);
    await (await guest.chat()).shows('One', 'Re: One', 'Two', 'Re: Two');
  });

  test('a visitor who is erased starts afresh as another, and what they had not sent yet still goes', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    const users = [guest.user];
    await world.api.request('DELETE', guest.user);
    await tab.shows();
    await tab.say('Again');
    users.push(guest.user);

    guest.gateway.setDown(true);
    await tab.write('Still there?');
    await tab.see('Not sent yet');
    await world.api.request('DELETE', guest.user);
    guest.gateway.setDown(false);
    await tab.shows('Still there?', 'Re: Still there?');
    expect(new Set([...users, guest.user]).size).toBe(3);
  });

  test('a reload in mid-reply, with a message queued, loses nothing and repeats nothing', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    const { message, release } = held('We open at seven');
    await tab.write(message);
    await tab.see('We open');
    await tab.write('And on Sundays?');
    await tab.see('And on Sundays?');
    await tab.page.locator('.mark').waitFor({ state: 'detached' });

    await tab.page.reload();
    await tab.shows('Hello', 'Re: Hello', message, 'We open', 'And on Sundays?');
    expect(await guest.logged()).toEqual(['Hello', message]);
    release();
    await tab.shows(
      'Hello',
      'Re: Hello',
      message,
      'We open at seven',
      'And on Sundays?',
      'Re: And on Sundays?',
    );
  });

  test('a draft gives way to the next attempt, and a reply that has failed can be tried again', async ({
    guest,
  }) => {
    const tab = await guest.chat();
    await tab.say('Hello');
    const replies = [{ parts: [{ text: 'Sold out' }], finishReason: null }, say('Two are left.')];
    const broken = answeredBy(() => replies.shift());
    await tab.write(broken);
    await tab.shows('Hello', 'Re: Hello', broken, 'Two are left.');

    let reply = { status: 400 };
    const failing = answeredBy(() => reply);
    await tab.write(failing);
    await tab.button('Try again').waitFor();
    reply = say('Here you are.');
    await tab.press('Try again');
    await tab.shows('Hello', 'Re: Hello', broken, 'Two are left.', failing, 'Here you are.');
  });
}
