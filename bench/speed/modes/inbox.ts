import { execFileSync } from 'node:child_process';
import type { Stack } from '@recado/platform';
import getPort from 'get-port';
import { chromium, type Page } from 'playwright-core';
import { startModel } from '../children.ts';
import { median, percentile, printTable } from '../figures.ts';
import { drain } from '../load.ts';
import { play, Recado } from '../recado.ts';
import { copyRows } from './stored.ts';

const SHAPE = { atOnce: 32, sessions: 64, turns: 8 };
const WARM_UPS = 3;

/** How long the inbox takes to show its list in Chromium, and then a conversation. */
export async function inbox(
  stack: Stack,
  { messages, handoffs, opens }: { messages: number; handoffs: number; opens: number },
): Promise<void> {
  const DASHBOARD_PORT = `${await getPort({ host: '127.0.0.1' })}`;
  const recado = await Recado.start(stack, await startModel(stack), {
    composition: 'all',
    settings: { DASHBOARD_PORT },
  });
  await play(recado, SHAPE);
  const played = SHAPE.sessions * SHAPE.turns;
  const copies = Math.ceil(messages / played) - 1;
  await copyRows(
    recado.settings.DATABASE_URL,
    copies,
    '^(ingest_(messages|sequences)|agent_(sessions|events))$',
  );

  const users = Array.from({ length: handoffs }, (_, number) => `guest-${number}`);
  await drain(users, 16, async (user) => {
    const session = `/v1/apps/bench/users/${user}/sessions/help`;
    await recado.load.request(`${session}/handoff`, { reason: 'Wants a refund' });
    await recado.load.request(`${session}/messages`, {
      text: 'Is anyone there?',
      state: { 'user:contactName': `Name of ${user}` },
    });
  });
  await recado.settled();

  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  stack.defer(() => browser.close());
  const page = await browser.newPage();
  await page.addInitScript(NOTE_TIMES);
  const opened: Times[] = [];
  for (let open = 0; open < WARM_UPS + opens; open++)
    opened.push(await openInbox(page, `http://127.0.0.1:${DASHBOARD_PORT}/?${open}#/inbox`, open));
  if ((await page.title()) !== `(${handoffs.toLocaleString('en')}) Inbox · Recado`)
    throw new Error(`The inbox did not count ${handoffs} hand-offs.`);

  const figures = (name: keyof Times): string[] => {
    const all = opened.map((one) => one[name]);
    const warm = all.slice(WARM_UPS);
    return [median(warm), percentile(warm, 0.95), all[0] ?? 0].map((ms) => ms.toFixed(0));
  };
  console.log(`${played * (copies + 1) + handoffs} stored messages, ${handoffs} hand-offs`);
  printTable([
    ['Milliseconds', 'Median', 'p95', 'First'],
    ['From loading the page to its list', ...figures('list')],
    ['From a click to the conversation', ...figures('conversation')],
  ]);
}

interface Times {
  list: number;
  conversation: number;
}

/** The page's own clock starts at its navigation. Each time is that of the frame which first has the element. */
const NOTE_TIMES = `
  window.times = {};
  addEventListener('click', ({ timeStamp }) => { times.click = timeStamp; }, true);
  new MutationObserver(() => {
    for (const name of ['case', 'message'])
      if (document.querySelector('.' + name)) requestAnimationFrame(() => setTimeout(() => { times[name] ??= performance.now(); }));
  }).observe(document, { childList: true, subtree: true });`;

declare const times: Record<'case' | 'click' | 'message', number>;

async function openInbox(page: Page, url: string, row: number): Promise<Times> {
  await page.goto(url);
  await page.waitForFunction(() => times.case);
  await page
    .locator('.case', { hasText: 'Name of' })
    .nth(row % 5)
    .click();
  await page.waitForFunction(() => times.message);
  return page.evaluate(() => ({ list: times.case, conversation: times.message - times.click }));
}
