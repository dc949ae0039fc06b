import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { say, until } from '@recado/testing';
import { beforeAll, expect, test } from 'vitest';
import { callsOnce, lastPrompt } from '../behaviour/recado.ts';
import { useTab } from './chromium.ts';
import { heldReply } from './held-reply.ts';

const SERVER = fileURLToPath(new URL('../../examples/web/server.mjs', import.meta.url));

export function chatPage(recado) {
  const tab = useTab();
  const bubbles = () => tab.page.getByRole('log').locator('.bubble').allTextContents();
  const see = (text) => tab.page.getByText(text, { exact: true }).waitFor();
  const press = (name) => tab.page.getByRole('button', { name, exact: true }).click();
  const endsWith = (...texts) =>
    until(
      `the chat ends with ${texts}`,
      async () => `${(await bubbles()).slice(-texts.length)}` === `${texts}`,
    );

  async function write(text) {
    await tab.page.getByLabel('Message').fill(text);
    await tab.page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    const { WEB_PORT, RECADO_API_KEYS } = recado.deployment.settings;
    const server = spawn(process.execPath, [SERVER], {
      env: { WEB_PORT, RECADO_API_KEYS, RECADO_URL: recado.api.url },
    });
    await once(server.stdout, 'data');
    await tab.page.goto(`http://localhost:${WEB_PORT}`);
    await see('Online');
    return () => server.kill();
  });

  test('a reload in mid-reply loses nothing, and repeats nothing', async () => {
    const { reply, release } = heldReply('We open at seven');
    recado.gemini.script = () => reply;
    await write('<b>When</b> do you open?');
    await see('We open');
    await tab.page.reload();
    await endsWith('<b>When</b> do you open?');
    release();

    await endsWith('We open at seven');
    expect(await bubbles()).toEqual(['<b>When</b> do you open?', 'We open at seven']);
    expect(await tab.page.locator('#draft').isHidden()).toBe(true);
  });

  test('a choice is tapped, an order confirmed and its reply rated', async () => {
    recado.gemini.script = callsOnce('menu', {}, 'Three kinds today.');
    await write('Which breads?');
    await endsWith('Three kinds today.');
    recado.gemini.script = callsOnce('order', { loaves: 1 }, 'Please confirm.');
    await press('Order 1 loaf of Rye');
    await endsWith('Please confirm.');
    recado.gemini.script = () => say('It is yours.');
    await press('Confirm');

    await endsWith('Order 1 loaf of Rye', 'Please confirm.', 'It is yours.');
    expect(lastPrompt(recado)).toContain('"pickUpAt":"Old Town"');
    await recado.api.settled();
    await press('Helpful');
    await see('Thank you.');
  });

  test('a reminder arrives while the page is idle, without the words that set it off', async () => {
    const remind = callsOnce('remind', { seconds: 1 }, 'I will.');
    recado.gemini.script = (asked) =>
      asked.message.includes('oven') ? say('Come and get it!') : remind(asked);
    await write('Remind me');
    await endsWith('Remind me', 'I will.', 'Come and get it!');
    expect(await tab.page.content()).not.toContain('oven');
  });

  test("when the worker is killed in mid-reply, the next one's words replace its draft", async () => {
    recado.gemini.script = () => heldReply('The rye is sold out').reply;
    await write('Any rye left?');
    await see('The rye i');
    await recado.deployment.kill('agent');
    recado.gemini.script = () => say('Two loaves are left.');
    await recado.deployment.startMissing();

    await endsWith('Any rye left?', 'Two loaves are left.');
    expect(await tab.page.content()).not.toContain('The rye i');
  });
}
