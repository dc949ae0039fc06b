import { readFile } from 'node:fs/promises';
import { Api, say } from '@recado/testing';
import { test, world } from './guest.ts';
import { answeredBy, held } from './model.ts';

/** Pastes a photo into an element, or drops it there. */
const give = (element, how) =>
  element.evaluate(
    (target, [how, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], `${how}.png`, { type: 'image/png' }));
      const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
      target.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, options) : new DragEvent(how, options));
    },
    [how, [...world.photo]],
  );

/** How many photos in the log have been drawn. */
const countPhotos = ({ page }) =>
  page
    .getByRole('log')
    .getByRole('img')
    .evaluateAll(
      (all) =>
        all.filter((canvas) => canvas.getContext('2d').getImageData(9, 9, 1, 1).data[3] === 255).length,
    );

export function conversations() {
  test('a photo that is attached, pasted or dropped is sent, shown and answered, as is one from the API', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const attach = async () => {
      const [chooser] = await Promise.all([tab.page.waitForEvent('filechooser'), tab.press('Attach a file')]);
      await chooser.setFiles({ name: 'attach.png', mimeType: 'image/png', buffer: world.photo });
    };
    const ways = {
      attach,
      paste: () => give(tab.field(), 'paste'),
      drop: () => give(tab.page.locator('header'), 'drop'),
    };
    for (const [how, pick] of Object.entries(ways)) {
      await pick();
      await tab.button(`Remove: ${how}.png`).waitFor();
      await tab.press('Send');
    }
    await tab.shows(...Array(3).fill('I see image/png.'));
    const parts = [{ inlineData: { mimeType: 'image/png', data: world.photo.toString('base64') } }];
    await world.api.request('POST', `${guest.session}/messages`, { parts });

    await tab.shows(...Array(4).fill('I see image/png.'));
    await expect.poll(() => countPhotos(tab)).toBe(4);
    const { events } = await world.api.get(guest.session);
    expect(events.filter(({ author }) => author === 'user').map(({ content }) => content.parts)).toEqual(
      Array(4).fill(parts),
    );
    await tab.page.reload();
    await expect.poll(() => countPhotos(tab)).toBe(4);
  });

  test("a document keeps its name, a reply's files are shown and saved, and a large file gets plain words", async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const pick = (name, buffer) =>
      tab.page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer });
    await tab.field().evaluate((field) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(16 * 2 ** 20 + 1)], 'film.mp4'));
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    });
    await tab.see('film.mp4 is too large. A message can carry up to 16 MB.');
    await pick('empty.txt', Buffer.alloc(0));
    await tab.see('empty.txt is empty or cannot be read.');
    await pick('dates.txt', Buffer.from('May 1'));
    await tab.button('Remove: dates.txt').waitFor();
    await tab.write('My dates');
    await tab.page.getByRole('log').getByRole('button', { name: 'dates.txt' }).waitFor();
    expect((await tab.lines())[0]).toBe('My dates');

    await tab.write('The brochure, please');
    await expect.poll(() => countPhotos(tab)).toBe(1);
    const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.press('prices.txt')]);
    expect([download.suggestedFilename(), await readFile(await download.path(), 'utf8')]).toEqual([
      'prices.txt',
      'Sea view: 140',
    ]);
  });

  test('a person with no name is told from the assistant, and the guest is told who has joined or left', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.write('A person, please');
    await tab.see('Waiting for a team member');
    const reply = (body, api = world.api) => api.request('POST', `${guest.session}/replies`, body);
    await reply({ text: 'How can I help?' });
    await reply({ text: 'Are you there?' }, new Api(world.api.url, 'admin-secret'));
    const attachments = [{ mimeType: 'text/plain', name: 'map.txt', data: 'bWFw' }];
    await reply({ author: 'Front desk', attachments });
    await world.api.request('POST', `${guest.session}/handback`);
    await tab.see('The assistant is back');
    await tab.write('Thanks');

    await tab.see('Re: Thanks');
    expect((await tab.lines()).slice(2)).toEqual([
      ...['A team member joined the chat', 'How can I help?', 'Are you there?'],
      ...[
        'Front desk joined the chat',
        'Front desk left the chat',
        'The assistant is back',
        'Thanks',
        'Re: Thanks',
      ],
    ]);
    expect(await tab.page.locator('.person').allTextContents()).toEqual([
      'Team memberHow can I help?',
      'Team memberAre you there?',
      'Front deskmap.txt',
    ]);
  });

  test('choices stay when a reminder comes, and a tap on one is a message', async ({ guest, expect }) => {
    const tab = await guest.chat();
    await tab.write('Which rooms?');
    await tab.button('Sea view').waitFor();
    await world.api.request('POST', `${guest.session}/triggers?wait=60`, {
      text: 'Remind them of breakfast',
    });
    await tab.shows('Which rooms?', 'Two are free.', 'Breakfast ends at ten.');
    await tab.page.reload();
    await tab.press('Sea view');
    await tab.shows('Which rooms?', 'Two are free.', 'Breakfast ends at ten.', 'Sea view', 'Re: Sea view');
    expect(await tab.button('Garden room').count()).toBe(0);
  });

  test('an approval with no text shows its call, in which no argument can pose as another', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.write('Leave a tip');
    const lines = tab.page.getByRole('group').locator('p');
    await expect
      .poll(() => lines.allTextContents())
      .toEqual(['tip', 'amount: 5', 'note: Thanks\\u000aamount: 1']);
  });

  test('the first reply streams, Stop leaves a mark under it, and a queued message is still answered', async ({
    guest,
  }) => {
    const tab = await guest.chat();
    const { message, release } = held('We open at seven');
    await tab.write(message);
    await tab.see('We open');
    await tab.write('Never mind');
    await tab.press('Stop');
    await tab.shows(message, 'We open', 'Stopped', 'Never mind', 'Re: Never mind');
    await tab.button('Stop').waitFor({ state: 'detached' });
    release();
  });

  test('a reply leaves a reader who has scrolled up alone, and sending scrolls to the end', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const scroller = tab.page.locator('.scroller');
    const fromEnd = () =>
      scroller.evaluate((it) => Math.floor(it.scrollHeight - it.scrollTop - it.clientHeight));
    await tab.write(answeredBy(() => say(`${'A line\n\n'.repeat(40)}The end`)));
    await tab.page.getByRole('log').getByText('The end').waitFor();
    await expect.poll(fromEnd).toBeLessThan(2);

    await scroller.evaluate((it) => it.scrollTo(0, 0));
    await tab.button('Go to the latest message').waitFor();
    await world.api.request('POST', `${guest.session}/triggers`, { text: 'Remind them' });
    await tab.page.getByRole('log').getByText('Breakfast ends at ten.').waitFor();
    expect(await scroller.evaluate((it) => it.scrollTop)).toBe(0);
    await tab.say('Thanks');
    await expect.poll(fromEnd).toBeLessThan(2);
  });

  test('a list keeps its numbers, and no line, code or cell of a reply is dropped', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    const text =
      '12. Loft\n14. Attic\n\n[Phone]: 555-0100\nor write\n\n```AB12-77\n```\n\n| Room |\n|---|\n| Sea | 140 |';
    await tab.write(answeredBy(() => say(text)));
    const reply = tab.page.getByRole('log').locator('.bubble', { hasText: 'Loft' });
    expect(await reply.innerText()).toMatch(/\[Phone]: 555-0100\nor write.*AB12-77.*Sea \| 140/s);
    expect(await reply.getByRole('listitem').evaluateAll((all) => all.map(({ value }) => value))).toEqual([
      12, 14,
    ]);
  });

  test('Markdown streams as nodes, text stays text, and only safe addresses are links', async ({
    guest,
    expect,
  }) => {
    const tab = await guest.chat();
    await tab.say('<b>Hello</b>');
    const { message, release } = held(
      [
        `**Breakfast** is at \`7 < 8\` &amp; later. ${'More words. '.repeat(40)}`,
        '- [site](https://hotel.test/a?b=1&c=2) [mail](mailto:desk@hotel.test) [call](tel:+123)\n- [script](javascript:alert(1)) [data](data:text/html,x) [own](/admin)',
        '![pixel](http://other.test/pixel.png) <img src="http://other.test/x.png" onerror="alert(1)">',
        '<script>alert(1)</script>',
        'Dial *144*1# and take 2*3*4, `*7*` or **AB_12_C**.',
        '| Room | Price |\n|---|--:|\n| Sea | 140 |',
      ].join('\n\n'),
    );
    await tab.write(message);
    expect(await tab.page.locator('.draft strong').textContent()).toBe('Breakfast');
    expect(await tab.page.getByRole('log').textContent()).not.toContain('Breakfast');
    release();

    const reply = tab.page.getByRole('log').locator('.bubble', { hasText: 'Breakfast' });
    expect(await reply.textContent()).toMatch(
      /is at 7 < 8 & later.*script data own.*<img src=.*<script>alert\(1\)<\/script>/,
    );
    expect(await reply.getByRole('link').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      'https://hotel.test/a?b=1&c=2',
      'mailto:desk@hotel.test',
      'tel:+123',
      'http://other.test/pixel.png',
    ]);
    expect(await reply.textContent()).toContain('Dial *144*1# and take 2*3*4, *7* or AB_12_C.');
    expect(await reply.getByRole('cell').allTextContents()).toEqual(['Sea', '140']);
    expect(await tab.page.getByRole('dialog').locator('img, script, b').count()).toBe(0);
  });
}
