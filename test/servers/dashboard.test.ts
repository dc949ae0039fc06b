import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { Api, call, hasServers, RecadoProcess, say, until, WebhookStandIn } from '@recado/testing';
import pg from 'pg';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CONFIG, callsOnce, newSession, useRecado } from '../behaviour/recado.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { conversations } from '../browser/conversations.ts';
import { finding } from '../browser/finding.ts';
import { heldReply } from '../browser/held-reply.ts';
import { insights } from '../browser/insights.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';
import { problems } from '../browser/problems.ts';
import { troubles } from '../browser/troubles.ts';

test.each([
  [
    'beyond loopback with API keys alone',
    { HOST: '0.0.0.0', RECADO_API_KEYS: 'api-secret' },
    /so RECADO_ADMIN_KEY must be set/,
  ],
  ["on the API's port", { PORT: '8081' }, /DASHBOARD_PORT/],
  ['at the root of the API', { DASHBOARD_PATH: '/' }, /DASHBOARD_PATH must be a path such as/],
  ['under a path of the API', { DASHBOARD_PATH: '/v1/ui' }, /DASHBOARD_PATH is a path of the API/],
  [
    'with half of OIDC',
    { OIDC_ISSUER: 'https://login.invalid' },
    /set OIDC_CLIENT_ID and OIDC_CLIENT_SECRET too/,
  ],
  [
    'with OIDC in the clear',
    { OIDC_ISSUER: 'http://login.invalid' },
    /OIDC_ISSUER must be an address that starts with https/,
  ],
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

  const { open, openTimeline, press, see, button, enter, takePhone, expectToFit } = operatorIn(tab);

  /** For the rest of the test. */
  async function connect(service) {
    const db = new pg.Client(recado.deployment.settings[`${service}_DATABASE_URL`]);
    await db.connect();
    onTestFinished(() => db.end());
    return db;
  }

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
    await see('Running now');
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
    await see('1 answered');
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
      ['sessions/timeline', ids, '.turn-line p'],
      ['chat', ids, '.bubble'],
      ['memory', { ...ids, query: 'bold' }, '.hit .said'],
    ]) {
      await open(path, params);
      await see(html, page.locator(shown));
      expect(await page.locator('main img, main b').count()).toBe(0);
    }
  });

  test('a handed-off session is found and closed, and a failing turn shows why and is cancelled', async () => {
    const session = newSession();
    recado.gemini.script = () => call('handoff');
    await recado.api.say(session.path, 'Quero um atendente');
    await open('sessions');
    await page.getByRole('link', { name: 'Handed off' }).click();
    await page.getByRole('link', { name: session.id }).click();
    recado.gemini.script = () => say('Voltei.');
    await press('Finish');
    await see('Voltei.');

    recado.gemini.script = () => ({ status: 429, retryDelay: '300s' });
    await recado.api.request('POST', `${session.path}/messages`, { id: 'late', text: 'E então?' });
    await see('The agent will try again.');
    await press('Cancel the turn');
    await see('Cancelled');
    expect(await recado.api.get(`${session.path}/messages/late?wait=30`)).toMatchObject({
      status: 'cancelled',
    });
  });

  test('a user is searched with reasons, replayed, exported and erased', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'Calço quarenta');
    await recado.api.finish(session.path);

    await open('replay');
    await page.getByLabel('Which records').selectOption('session');
    await page.getByLabel('Session id').fill(session.id);
    await press('Dry run');
    await press('Replay 1 record');
    await see('Replayed 1 record.');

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
    await see(
      `Erased 1 live session, 1 archived session, and 1 message of ${session.user}. Now held: nothing.`,
    );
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

  test.runIf(hasServers)('a dead letter shows its error, and a double click retries it alone', async () => {
    const db = await connect('MEMORY');
    const sessions = [newSession({ id: '1' }), newSession({ id: '1' })];
    await db.query('alter table agent_memories add constraint on_strike check (false) not valid');
    for (const { path } of sessions) {
      await recado.api.say(path, 'Prefiro camurça');
      await recado.api.request('POST', `${path}/finish`);
    }
    // The waits between all of their attempts would take a quarter of a minute.
    await until('both are dead', async () => {
      await db.query("update memory_inbox set attempts = 100 where state = 'open' and error is not null");
      return (await recado.api.get('/v1/status')).deadLetters === 2;
    });
    await takePhone();
    await open('');
    await enter(page.getByRole('link', { name: 'Open the dead letters' }));
    const [first, second] = [0, 1].map((index) => page.getByRole('article').nth(index));
    expect(await first.innerText()).toMatch(/session\.finished.*memory.*on_strike/s);
    await expectToFit();

    // A later test looks for this in the history, which a busy service saves some sweeps later.
    const saved = "select from memory_problems where detail like '%dead letter%'";
    await until('the problem is saved', async () => (await db.query(saved)).rowCount);
    await db.query('alter table agent_memories drop constraint on_strike');
    const retries = [];
    page.on('request', (request) => request.url().endsWith('/retry') && retries.push(request.postDataJSON()));
    const place = await button('Retry', first).boundingBox();
    const click = () => page.mouse.dblclick(place.x + place.width / 2, place.y + place.height / 2);
    await click();
    await button('Clear the ended').and(page.locator(':enabled')).waitFor();
    await click();
    await enter(button('Retry', second));
    await button('Retried', second).waitFor();
    expect(retries).toEqual([
      { ids: [await first.locator('code').innerText()] },
      { ids: [await second.locator('code').innerText()] },
    ]);
    const user = /user_\w+/.exec(await first.innerText())[0];
    await enter(first.getByRole('link', { name: '1' }));
    await see(`A session of ${user} in shop · Its jobs`);
    await see('Archived');
  });

  describe.runIf(hasServers)('each silence is named for what it is', () => {
    const stage = (name) => page.getByRole('listitem', { name });
    const trouble = (title) =>
      page.getByRole('alert').filter({ has: page.getByRole('heading', { name: title }) });
    const send = ({ path }) => recado.api.request('POST', `${path}/messages`, { text: 'Oi' });

    test('a stopped agent and a stopped ingest, of which nothing unknown is 0', async () => {
      await takePhone();
      await recado.api.settled();
      await recado.deployment.kill('agent');
      await open('');
      await see(/^Nobody is answered until it is back/, trouble('The agent service is not running'));
      await see('Unknown', stage('agent'));
      await see('Unknown', page.locator('.figures > div', { hasText: 'Backlog' }));

      const sessions = [1, 2, 3].map(() => newSession());
      for (const session of sessions) expect((await send(session)).status).toBe(202);
      await see('≥ 3 queued', stage('agent'));
      await see('3', page.getByRole('region', { name: 'Waiting now' }));
      await expectToFit();
      await enter(page.getByRole('link', { name: sessions[0].user }));
      await see('Oi', page.getByRole('region', { name: 'Queued' }));

      await recado.deployment.kill('ingest');
      await open('');
      await see(/^No message is accepted/, trouble('The ingest service is not running'));
      await see('Unknown', page.getByRole('region', { name: 'Waiting now' }));
      await expectToFit();

      recado.gemini.script = () => say('Voltei.');
      await recado.deployment.startMissing();
      await see('0 queued', stage('agent'));
      await openTimeline(sessions[0]);
      await see('Voltei.');
    });

    test('a paused queue, and Redis', async () => {
      await takePhone();
      const queue = (verb) =>
        new Api(url, 'admin-secret').request('PUT', `/queues/api/queues/turns/${verb}`, {});
      await open('');
      await queue('pause');
      await see(/the queue turns is paused/, trouble('A queue is paused'));
      await see('Paused', stage('agent'));
      // The history is saved a sweep later, and the next test kills the agent that saves it.
      const db = await connect('AGENT');
      const saved = `select from agent_problems where detail like '%is paused' and is_over = $1`;
      await until('its start is saved', async () => (await db.query(saved, [false])).rowCount);
      await queue('resume');
      await until('its end is saved', async () => (await db.query(saved, [true])).rowCount);

      await recado.deployment.servers.redis.kill();
      await see(/^Since /, trouble('Redis is away'));
      await see('No Redis', stage('agent'));
      await expectToFit();
      await recado.deployment.servers.redis.start();
      await trouble('Redis is away').waitFor({ state: 'detached' });
    });

    test('what has ended is listed by a dashboard that starts later, a stopped service included', async () => {
      await page.goto('about:blank');
      await recado.deployment.kill('agent');
      const killedAt = Date.now();
      const noticed = `select from memory_problems where detail like 'The agent service does not%' and seen_at > $1`;
      const db = await connect('MEMORY');
      await until('memory has noticed', async () => (await db.query(noticed, [killedAt])).rowCount);
      const later = new RecadoProcess(['serve', 'dashboard'], recado.deployment.settings);
      onTestFinished(() => later.kill());
      await Promise.all([later.ready(), recado.deployment.startMissing()]);

      const dashboard = new Api(
        dashboardUrl({ deployment: { logs: later.stdout + later.stderr } }),
        'admin-secret',
      );
      const ended = await until('the silence has ended', async () => {
        const { ended } = await dashboard.get('/api/overview');
        const isTheSilence = (one) =>
          one.detail === 'The agent service does not answer' && one.until > killedAt;
        return ended.some(isTheSilence) && ended;
      });
      expect(ended.map(({ title }) => title)).toEqual(
        expect.arrayContaining(['A queue is paused', 'Work has used up its attempts']),
      );
      expect(JSON.stringify(ended)).not.toContain('on_strike');
    });

    test('one frozen copy of two, which is asked nothing more', async () => {
      await takePhone();
      const copy = new RecadoProcess(['serve', 'agent'], recado.deployment.settings);
      onTestFinished(() => copy.kill());
      await copy.ready();
      await open('');
      await see('2 workers', stage('agent'));
      copy.child.kill('SIGSTOP');
      await see(new RegExp(`^Process ${copy.child.pid} `), trouble('A copy of the agent service is frozen'));
      await see(/, 1 frozen$/, stage('agent'));
      await expectToFit();
      const dashboard = new Api(url, 'admin-secret');
      const answers = await Promise.all(
        Array.from({ length: 12 }, () => dashboard.request('GET', '/api/sessions')),
      );
      expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));

      await copy.kill();
      await trouble('frozen').waitFor({ state: 'detached' });
    });
  });

  test('Bull Board has the five queues, and takes nothing from outside', async () => {
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    await page.getByRole('link', { name: 'Queues' }).click();
    for (const queue of ['deliveries', 'turns', 'archives', 'embeddings', 'counts']) await see(queue);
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
      .filter({ hasText: /A model is failing.*overloaded/ })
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

  test.runIf(hasServers)(
    'failed messages count days later, until they are answered or dismissed',
    async () => {
      const sessions = [403, 403, 403, 429].map((status) => ({ ...newSession({ app: 'restless' }), status }));
      for (const { path, status } of sessions) {
        recado.gemini.script = () => ({ status });
        await recado.api.say(path, 'oi');
      }
      const db = await connect('INGEST');
      await db.query(
        "update ingest_messages set received_at = received_at - 40 * 86400000::bigint where status = 'failed'",
      );
      const [dismissed, , , retried] = sessions;
      const rowOf = ({ user }) => page.getByRole('row').filter({ hasText: user });
      const card = page.getByRole('region', { name: 'No real answer' });

      await takePhone();
      await open('');
      await see('40 days', card);
      await enter(page.getByRole('link', { name: 'Open the 4 sessions' }));
      await enter(button('Dismiss', rowOf(dismissed)));
      await button('Dismissed', rowOf(dismissed)).and(page.locator(':focus')).waitFor();
      await expectToFit();

      await open('unanswered', { error: 'model_denied' });
      page.once('dialog', (dialog) => dialog.accept());
      await enter(button('Dismiss all 2'));
      await see('Dismissed 2 sessions.');
      const admin = new Api(recado.api.url, 'admin-secret');
      const { body } = await admin.request('POST', '/v1/admin/retry', { since: new Date(0), dryRun: true });
      expect(body.messages).toMatchObject([{ user: retried.user }]);

      // A session that fails again counts again.
      await recado.api.say(dismissed.path, 'oi?');
      recado.gemini.script = () => say('ok');
      await open('unanswered');
      await enter(button('Retry all 2 failed'));
      await see('Answering 2 sessions again.');
      await open('');
      await see('All is well');
    },
  );

  test('signing out asks for the key again', async () => {
    await open('');
    await press('Sign out');
    await page.getByLabel('Admin key').waitFor();
    expect((await page.goto(`${url}/queues`)).status()).toBe(401);
  });
});

describe.runIf(hasChromium)("the dashboard on the API's port, in Chromium", () => {
  const keys = { RECADO_API_KEYS: 'api-secret', RECADO_ADMIN_KEY: 'admin-secret' };
  const recado = useRecado(hasServers ? 'one Postgres' : 'embedded', {
    settings: { ...keys, DASHBOARD_PATH: '/staff/ops/' },
  });
  const tab = useTab();
  const { open, press, see } = operatorIn(tab);
  const outside = [];

  beforeAll(async () => {
    const { page } = tab;
    tab.url = dashboardUrl(recado);
    page.on('response', (response) => {
      if (!response.url().startsWith(tab.url) || response.status() === 404) outside.push(response.url());
    });
    await page.goto(tab.url);
    await page.getByLabel('Admin key').fill('admin-secret');
    await press('Sign in');
    await see('Running now');
  });
  afterEach(() => expect(outside).toEqual([]));

  test('is closed to strangers and to API keys, and its cookie opens nothing of the API', async () => {
    expect(tab.url).toBe(`${recado.api.url}/staff/ops`);
    const routes = ['', '/', '/api/overview', '/api/stream', '/queues/api/queues', '/v1/admin/dead-letters'];
    for (const key of [undefined, 'api-secret'])
      for (const route of routes)
        expect((await new Api(tab.url, key).request('GET', route)).status, route).toBe(401);

    const [{ name, value, path }] = await tab.page.context().cookies();
    expect(path).toBe('/staff/ops');
    for (const route of ['/v1/status', '/v1/admin/dead-letters', '/metrics']) {
      const answer = await new Api(recado.api.url).request('GET', route, undefined, {
        cookie: `${name}=${value}`,
      });
      expect(answer.status, route).toBe(401);
    }
    expect(JSON.stringify(await recado.api.get('/openapi.json'))).not.toContain('/staff/ops');
  });

  test("the overview's queue boxes hold their longest text at any width", async () => {
    const { page } = tab;
    const size = page.viewportSize();
    onTestFinished(() => page.setViewportSize(size));
    const overview = await new Api(tab.url, 'admin-secret').get('/api/overview');
    const stages = overview.stages.map((stage) => ({
      ...stage,
      backlog: 200_000,
      oldestWaitMs: 59 * 60_000,
    }));
    await page.route('**/api/overview', (route) => route.fulfill({ json: { ...overview, stages } }));
    onTestFinished(() => page.unrouteAll({ behavior: 'ignoreErrors' }));
    await see('oldest 59 min');

    for (const width of [360, 1_120, 1_200, 1_440]) {
      await page.setViewportSize({ width, height: 900 });
      const overflowing = await page.locator('.queue').evaluateAll(
        (boxes) =>
          boxes.filter((box) => {
            const outer = box.getBoundingClientRect();
            const inner = [...box.querySelectorAll('*')].map((part) => part.getBoundingClientRect());
            return inner.some(
              ({ top, right, bottom }) => top < outer.top || right > outer.right || bottom > outer.bottom,
            );
          }).length,
      );
      expect(overflowing, `at ${width} px`).toBe(0);
    }
  });

  test('Bull Board is reached from the overview, and leads back', async () => {
    const { page } = tab;
    await page.getByRole('link', { name: /^turns/ }).click();
    await see('deliveries');
    await see(/^latest$/i);
    await page.locator('header button[aria-haspopup]').last().click();
    await page.getByText('Back to the dashboard').click();
    await see('Running now');
  });

  test('signing out asks for the key again, also in Bull Board', async () => {
    const { page } = tab;
    await press('Sign out');
    await page.getByLabel('Admin key').waitFor();
    expect((await page.goto(`${tab.url}/queues/queue/turns`)).status()).toBe(401);
    await page.getByLabel('Admin key').fill('admin-secret');
    await press('Sign in');
    await see('deliveries');
  });

  test("the chat's reply streams", async () => {
    const { reply, release } = heldReply('Here you are');
    recado.gemini.script = () => reply;
    const { page } = tab;
    await open('chat');
    const streaming = page.waitForResponse(/api\/stream/);
    await page.reload();
    await streaming;
    await page.getByLabel('Message').fill('oi');
    await page.keyboard.press('Enter');
    await see('Here y', page.getByRole('log'));
    release();
    await see('Here you are', page.getByRole('log'));
  });
});

describe.runIf(hasChromium)('an operator at work, in Chromium', async () => {
  const webhook = await WebhookStandIn.start();
  const config = fileURLToPath(new URL('../fixtures/dashboard.config.mjs', import.meta.url));
  const recado = useRecado('embedded', { config, settings: { ...webhook.settings, DASHBOARD_PATH: '/ops' } });
  const tab = useTab();
  const dashboard = new Api('');

  beforeAll(() => {
    tab.url = dashboardUrl(recado);
    dashboard.url = tab.url;
  });
  afterEach(async () => {
    await tab.page.unrouteAll({ behavior: 'ignoreErrors' });
    await tab.page.goto('about:blank');
  });
  afterAll(() => webhook.close());

  describe('with things going wrong, on a phone and by keyboard', () => troubles(recado, tab, webhook));
  describe('with problems that end', () => problems(recado, tab, dashboard, webhook));
  describe('finding one user or session', () => finding(recado, tab));
  describe('looking closer, on a phone and by keyboard', () => insights(recado, tab));
  describe('in conversations', () => conversations(recado, tab, dashboard));
});
