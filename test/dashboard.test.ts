import { readFile } from 'node:fs/promises';
import { call, hasServers, RecadoProcess, say, until } from '@recado/testing';
import pg from 'pg';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CONFIG, callsOnce, newSession, useRecado } from './behaviour/recado.ts';
import { hasChromium, useTab } from './browser/chromium.ts';
import { conversations } from './browser/conversations.ts';
import { dashboardUrl, operatorIn } from './browser/operator.ts';

test.each([
  [
    'beyond loopback with API keys alone',
    { HOST: '0.0.0.0', RECADO_API_KEYS: 'k' },
    /so RECADO_ADMIN_KEY must be set/,
  ],
  ["on the API's port", { PORT: '8081' }, /DASHBOARD_PORT/],
])('the dashboard does not start %s, and says why in one line', async (_name, settings, line) => {
  const recado = new RecadoProcess(['dev'], { RECADO_CONFIG: CONFIG, ...settings });

  expect(await recado.exited).toBe(1);
  expect(recado.stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(line)]);
});

describe.runIf(hasChromium)('the dashboard, in Chromium', () => {
  const recado = useRecado(hasServers ? 'real servers' : 'embedded', {
    processes: [['ingest', 'memory', 'embedding'], ['agent'], ['dashboard']],
    memoryOn: 'postgres',
    settings: { RECADO_API_KEYS: 'api-secret', RECADO_ADMIN_KEY: 'admin-secret' },
  });
  const tab = useTab();
  let page: Page;
  let url: string;

  const { open, openTimeline, press, see } = operatorIn(tab);

  beforeAll(async () => {
    page = tab.page;
    url = dashboardUrl(recado);
    tab.url = url;
    await page.goto(url);
    await page.getByLabel('Admin key').fill('api-secret');
    await press('Sign in');
    await see('That is not the admin key.');
    await page.getByLabel('Admin key').fill('admin-secret');
    await page.keyboard.press('Enter');
    await see('Slots in use');
  });

  test('a chat message is followed to its timeline, and on to archived and embedded', async () => {
    recado.gemini.script = callsOnce('busca_produtos_tool', { query: 'tênis preto' }, 'Temos o Relâmpago.');
    await page.getByRole('link', { name: 'Chat' }).press('Enter');
    await page.getByLabel('Message').fill('Tem tênis?');
    await page.keyboard.press('Enter');
    await see('Temos o Relâmpago.', page.getByRole('log'));

    await page.getByRole('link', { name: 'Open the timeline' }).click();
    const turn = page.getByRole('article');
    await turn.locator('summary', { hasText: 'busca_produtos_tool' }).press('Enter');
    expect(await turn.innerText()).toMatch(
      /20 in, 10 out.*Tem tênis\?.*MODEL.*TOOL.*"query": "tênis preto".*cortiça.*MODEL.*Temos o Relâmpago/s,
    );

    await press('Finish');
    await see('Archived');
    await see('Embedded');
    await open('');
    await see('20 input');
  });

  test('HTML in a message, a reply, a tool call or an id stays text', async () => {
    const html = '<img src=x onerror=alert(1)><b>bold</b> & #?';
    const session = newSession({ user: html, id: html });
    recado.gemini.script = callsOnce('echo', { value: html }, html);
    await recado.api.say(session.path, html);
    await recado.api.finish(session.path);

    const ids = { app: 'shop', user: html, session: html };
    for (const [path, params, shown] of [
      ['sessions', { text: '<IMG' }, 'td p'],
      ['sessions/timeline', ids, '.saying p'],
      ['chat', ids, '.bubble'],
      ['memory', { ...ids, query: 'bold' }, '.hit .said'],
    ]) {
      await open(path, params);
      await see(html, page.locator(shown));
      expect(await page.locator('main img, main b').count()).toBe(0);
    }
  });

  test('a handed-off session is found and handed back, and a failing turn shows why and is cancelled', async () => {
    const session = newSession();
    recado.gemini.script = () => call('handoff');
    await recado.api.say(session.path, 'Quero um atendente');
    await open('sessions');
    await page.getByRole('link', { name: 'Handed off' }).click();
    await page.getByRole('link', { name: session.id }).click();
    await press('Hand back');
    await see('Answered');

    recado.gemini.script = () => ({ status: 429, retryDelay: '300s' });
    await recado.api.request('POST', `${session.path}/messages`, { id: 'late', text: 'E então?' });
    await see('The agent will try again.');
    await press('Cancel the turn');
    await see('cancelled');
    expect(await recado.api.get(`${session.path}/messages/late?wait=30`)).toMatchObject({
      status: 'cancelled',
    });
  });

  test('a user is searched with reasons, replayed, exported and erased', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'Calço quarenta');
    await recado.api.finish(session.path);

    await open('replay');
    await page.getByLabel('Which facts').selectOption('session');
    await page.getByLabel('Session id').fill(session.id);
    await press('Dry run');
    await press('Replay 1 fact');
    await see('Replayed 1 fact.');

    await open('memory', { app: 'shop', user: session.user });
    await page.getByLabel('Question').fill('quarenta');
    await press('Search');
    expect(await page.getByLabel('Why it ranked').first().innerText()).toMatch(/keywords.*score.*quarenta/s);

    const [saved] = await Promise.all([page.waitForEvent('download'), press('Export the user')]);
    const exported = await recado.api.request('GET', `${session.userPath}/export`);
    expect(await readFile(await saved.path(), 'utf8')).toBe(exported.text);

    await press('Erase the user…');
    await page.getByLabel("Type the user's id").fill(session.user);
    await press('Erase for good');
    await see(`${session.user} is being erased from every store.`);
    expect(await recado.api.get(`${session.userPath}/export`)).toEqual({ sessions: [] });
  });

  test('a profile is added to, corrected and deleted from, and a session is forgotten', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'Prefiro lona');
    await recado.api.finish(session.path);
    const accept = (dialog) => dialog.accept();
    page.on('dialog', accept);
    onTestFinished(() => page.off('dialog', accept));

    await open('memory', { app: 'shop', user: session.user, query: 'lona' });
    await page.getByLabel('New entry').fill('Vegan');
    await press('Add');
    await press('Correct');
    await page.getByLabel('Correction').fill('Vegetarian');
    await press('Save');
    await see('History: 1 change');
    expect((await recado.api.get(`${session.userPath}/profile`)).entries).toMatchObject([
      { text: 'Vegetarian' },
    ]);
    await press('Delete');
    await see('It has no current entry.');

    await page.getByRole('button', { name: 'Forget the session…' }).first().click();
    await see(`The session ${session.id} is being forgotten.`);
    await recado.api.settled();
    expect((await recado.api.search(session.memory, 'lona')).memories).toEqual([]);
  });

  test.runIf(hasServers)('a dead letter shows its error, and is retried', async () => {
    const db = new pg.Client(recado.deployment.settings.MEMORY_DATABASE_URL);
    await db.connect();
    onTestFinished(() => db.end());
    const session = newSession();
    await recado.api.say(session.path, 'Prefiro camurça');

    await db.query('alter table agent_memories add constraint on_strike check (false) not valid');
    await recado.api.request('POST', `${session.path}/finish`);
    // The waits between all of its attempts would take a quarter of a minute.
    const spendAttempts = "update memory_inbox set attempts = 100 where state = 'open' and error is not null";
    await until('an attempt has failed', async () => (await db.query(spendAttempts)).rowCount);
    await recado.api.settled();
    await open('dead-letters');
    expect(await page.getByRole('article').innerText()).toMatch(/session\.finished.*memory.*on_strike/s);

    await db.query('alter table agent_memories drop constraint on_strike');
    await press('Retry');
    await see('No dead letters');
    await openTimeline(session);
    await see('Archived');
  });

  test.runIf(hasServers)(
    'with the agent stopped it shows the backlog and the gap, and then both go',
    async () => {
      recado.gemini.script = () => say('Voltei.');
      await recado.api.settled();
      await recado.deployment.kill('agent');
      const sessions = [1, 2, 3].map(() => newSession());
      for (const { path } of sessions)
        expect((await recado.api.request('POST', `${path}/messages`, { text: 'Oi' })).status).toBe(202);

      await open('');
      const agent = page.getByRole('listitem', { name: 'agent' });
      await see('Missing', agent);
      await see('3 queued', agent);
      expect(await page.getByRole('alert').innerText()).toMatch(/Not answering: agent.*3 facts/);

      await recado.deployment.startMissing();
      await see('1 worker', agent);
      await see('0 queued', agent);
      await openTimeline(sessions[0]);
      await see('Voltei.');
    },
  );

  test('Bull Board has the four queues, and takes nothing from outside', async () => {
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    await page.getByRole('link', { name: 'Queues' }).click();
    for (const queue of ['deliveries', 'turns', 'archives', 'embeddings']) await see(queue);
    await page.goto(`${url}/queues/queue/archives?status=completed`);
    await page.getByText('session.finished · shop').first().waitFor();
    expect([...origins]).toEqual([url]);
  });

  test("an outage shows on the overview and in the turn, and a user's job is found and offers only what works", async () => {
    const session = newSession({ app: 'restless' });
    recado.gemini.script = () => ({ status: 503, message: 'overloaded' });
    await recado.api.say(session.path, 'oi', 'm');
    await open('');
    await page
      .getByRole('alert')
      .filter({ hasText: /a model is failing.*overloaded/ })
      .waitFor();

    await open('jobs', { text: session.user.toUpperCase() });
    await page.getByRole('link', { name: `restless / ${session.user} / ${session.id} / m` }).click();
    await page.getByText('overloaded').first().waitFor();
    const offered = page.locator('[class^=jobActions] button').filter({ visible: true });
    await expect.poll(() => offered.count(), { timeout: 30_000 }).toBe(1);
    await offered.hover();
    await see('Retry');

    await openTimeline(session);
    await see('gemini-3.8-flash: 503');
    recado.gemini.script = () => say('Agora sim.');
    await press('Answer again');
    await see('Agora sim.');
  });

  test('signing out asks for the key again', async () => {
    await open('');
    await press('Sign out');
    await page.getByLabel('Admin key').waitFor();
    expect((await page.goto(`${url}/queues`)).status()).toBe(401);
  });
});

describe.runIf(hasChromium)('conversations on the dashboard, in Chromium', conversations);
