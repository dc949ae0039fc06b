import { execFileSync, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { callsOnce, useRecado } from '../../test/behaviour/recado.ts';
import { fromRoot, WORK } from './programs.ts';

const recado = useRecado('embedded');

function serveWebUi() {
  const server = spawn(fromRoot('examples/adk/web-ui.sh'), ['0'], {
    cwd: WORK,
    env: { ...process.env, RECADO_URL: recado.api.url },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => server.kill());
  return new Promise((resolve, reject) => {
    createInterface(server.stdout).once('line', (line) => resolve(/http:[^)]+/.exec(line)[0]));
    server.on('exit', (code) => reject(new Error(`web-ui.sh exited with ${code}`)));
  });
}

async function openPage() {
  const browser = await chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(60_000);
  // The page asks Google for its fonts.
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  return page;
}

test("ADK's web UI lists sessions and chats", async () => {
  const { api, gemini } = recado;
  const user = '/v1/apps/shop/users/user';
  await api.say(`${user}/sessions/yesterday`, 'Vocês abrem aos domingos?');
  gemini.script = callsOnce('busca_produtos_tool', { query: 'tênis' }, 'Temos o Relâmpago.');

  const [url, page] = await Promise.all([serveWebUi(), openPage()]);
  await page.goto(`${url}?app=shop`);
  await page.getByRole('textbox', { name: 'Type a message' }).fill('Me mostre tênis');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'busca_produtos_tool("tênis")' }).waitFor();
  await page.getByText('Temos o Relâmpago.').waitFor();
  expect((await api.get(`${user}/sessions`)).sessions).toHaveLength(2);

  // The button that opens the list has the name of the present session.
  await page.getByRole('button', { name: 'Me mostre tênis' }).click();
  await page.getByText('yesterday').click();
  await page.getByText('Vocês abrem aos domingos?').first().waitFor();
});
