// A manager reads the reports of their apps. Each test goes on from the last.
import { readFile } from 'node:fs/promises';
import { Api, hasServers, RecadoProcess, unique, until, WebhookStandIn } from '@recado/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../packages/platform/src/database/postgres.ts';
import { sql } from '../../packages/platform/src/index.ts';
import { DAY_MS, dateIn } from '../../packages/text/src/index.ts';
import { newSession, obeys, order, useRecado } from '../behaviour/recado.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';
import { CONFIG } from '../reports/suite.ts';

describe.runIf(hasChromium && hasServers)('the Reports page, in Chromium', async () => {
  const webhook = await WebhookStandIn.start();
  afterAll(() => webhook.close());
  const recado = useRecado('real servers', {
    config: CONFIG,
    processes: [['ingest', 'agent', 'memory', 'embedding', 'dashboard']],
    memoryOn: 'postgres',
    settings: { ...webhook.settings, RECADO_API_KEYS: 'hotel-key', RECADO_ADMIN_KEY: 'admin-key' },
  });
  const tab = useTab();
  const { open, see, enter, button, takePhone, expectToFit } = operatorIn(tab);
  const region = (name) => tab.page.getByRole('region', { name, exact: true });
  const headline = (label) => tab.page.locator('.headlines > div', { hasText: label }).first().innerText();
  const post = (session, route, body) => recado.api.request('POST', `${session.path}/${route}`, body);
  const daysAgo = (days) => dateIn(Date.now() - days * DAY_MS);
  let manager: Api;
  let reports: RecadoProcess;
  afterAll(() => reports?.kill());

  const listPath = (filter) =>
    `/api/report/sessions?${new URLSearchParams({ app: 'desk', from: daysAgo(1), to: daysAgo(-1), timeZone: 'UTC', ...filter })}`;
  const idsIn = ({ sessions }) => sessions.map(({ session }) => session);

  async function reload() {
    await recado.api.settled();
    await tab.page.reload();
  }

  beforeAll(async () => {
    tab.url = dashboardUrl(recado);
    const member = { name: 'Mia', role: 'manager', apps: ['desk', 'texting', 'thrifty'] };
    const { body } = await new Api(recado.api.url, 'admin-key').request('PUT', '/v1/admin/staff/mia', member);
    manager = new Api(tab.url, body.token);
    await open('sign-in', { token: body.token });
    await tab.page.getByRole('link', { name: 'Reports' }).click();
  });

  test('it says that the service has never run, and then that nothing is counted yet', async () => {
    await see('The reports service has never been started');
    reports = new RecadoProcess(['serve', 'reports'], recado.deployment.settings);
    await reports.ready();
    await reload();
    await see('Nothing has been counted yet');
  });

  test('a figure leads to its sessions by keyboard, and an erased one counts but is not listed', async () => {
    const sessions = ['alone', 'broken', 'erased', 'helped', 'taken', 'asking', 'failed'].map((id) =>
      newSession({ app: 'desk', id }),
    );
    const [alone, broken, erased, helped, taken, asking, failed] = sessions;
    recado.gemini.script = (asked) => (asked.message === 'fail' ? { status: 500 } : obeys(asked));
    const { id } = await recado.api.say(alone.path, order('look_up'));
    await post(alone, `messages/${id}/feedback`, { score: 1 });
    for (const { path } of [broken, broken, erased]) await recado.api.say(path, order('explode'));
    await recado.api.say(helped.path, order('handoff'));
    await post(helped, 'replies', { text: 'Here.' });
    await recado.api.say(taken.path, 'hello');
    await post(taken, 'handoff');
    await recado.api.say(asking.path, order('refund'));
    await recado.api.say(failed.path, 'fail');
    for (const session of [alone, failed]) await post(session, 'finish');
    await recado.api.request('DELETE', erased.userPath);

    await takePhone();
    await reload();
    expect(await headline('Conversations')).toMatch(/7\s+With 8 messages/);
    expect(await headline('agent alone')).toMatch(/50%\s+1 of the 2 that ended/);
    expect(await headline('Wait for a person')).toContain('1 of 2 hand-offs got a reply');
    await see(/earlier figures may be too low, and nothing is compared/);
    await expectToFit();

    await enter(
      region('Tools').getByRole('row', { name: 'explode' }).getByRole('link', { name: '3' }).last(),
    );
    await see("Sessions with a tool's error: explode");
    await see('broken');
    expect(await tab.page.locator('td.wide a').allInnerTexts()).toEqual(['broken']);
    await expectToFit();
  });

  test.each([
    [{ figure: 'conversations' }, 'failed asking taken helped broken alone'],
    [{ figure: 'ended' }, 'failed alone'],
    [{ figure: 'resolved' }, 'alone'],
    [{ figure: 'handoffs', channel: 'api', version: '1' }, 'taken helped'],
    [{ figure: 'handoffWait' }, 'helped'],
    [{ figure: 'failures', name: 'model_unavailable' }, 'failed'],
    [{ figure: 'tools', name: 'look_up' }, 'alone'],
    [{ figure: 'toolErrors', name: 'look_up' }, ''],
    [{ figure: 'approvals', name: 'requested' }, 'asking'],
    [{ figure: 'feedback', name: 'up', channel: 'api' }, 'alone'],
    [{ figure: 'feedback', name: 'down' }, ''],
    [{ figure: 'feedback', channel: 'webhook' }, ''],
    [{ figure: 'feedback', app: 'texting' }, ''],
    [{ figure: 'feedback', from: daysAgo(9), to: daysAgo(2) }, ''],
    [{ figure: 'messages', channel: 'webhook' }, ''],
    [{ figure: 'messages', version: '2' }, ''],
    [{ figure: 'messages', from: daysAgo(9), to: daysAgo(2) }, ''],
  ])('%o lists "%s"', async (filter, ids) => {
    expect(idsIn(await manager.get(listPath(filter))).join(' ')).toBe(ids);
  });

  test('a list is audited, and is refused for another app', async () => {
    const { entries } = await new Api(recado.api.url, 'admin-key').get(
      '/v1/admin/audit?action=sessions.listed',
    );
    expect(entries).toContainEqual(expect.objectContaining({ by: 'Mia', app: 'desk' }));
    expect((await manager.request('GET', listPath({ figure: 'messages', app: 'brief' }))).status).toBe(403);
  });

  test('a long list comes in pages, with each session once', async () => {
    const sessions = Array.from({ length: 52 }, () => newSession({ app: 'texting' }));
    for (const text of ['one', 'two'])
      await Promise.all(sessions.map((session) => post(session, 'messages', { text })));
    await recado.api.settled();
    for (const filter of [
      { figure: 'models', name: 'gemini-3.8-flash' },
      { figure: 'deliveries', name: 'sent' },
    ]) {
      const path = listPath({ ...filter, app: 'texting', channel: 'webhook' });
      const first = await manager.get(path);
      const second = await manager.get(`${path}&cursor=${first.next}`);
      expect([first.sessions.length, second.next]).toEqual([50, undefined]);
      expect([...idsIn(first), ...idsIn(second)].sort()).toEqual(sessions.map(({ id }) => id).sort());
    }
  });

  test('a period stands beside the one before, in the address, the charts and a CSV', async () => {
    const measured = (days, channel, calls) => ({
      ...{ id: unique('past'), app: 'thrifty', channel, at: Date.parse(`${daysAgo(days)}T12:00Z`) },
      counts: {
        conversations: calls,
        tools: { '=1+1,"é"': { calls, errors: 1, totalMs: 20 * calls } },
        models: { turn: { unlisted: { calls, unpricedCalls: calls } } },
      },
    });
    const past = [measured(3, 'slack', 1_500), measured(3, 'api', 7), measured(10, 'slack', 1_000)];
    const db = openPostgres(recado.deployment.settings.AGENT_DATABASE_URL);
    onTestFinished(() => db.close());
    await db.run(
      sql`insert into agent_measurements (id, made_at, measurements) values ('past', ${Date.now() - 20 * DAY_MS}, ${JSON.stringify(past)})`,
    );
    await until('it is counted', async () => (await recado.api.get('/v1/apps/thrifty/report')).conversations);

    const { page } = tab;
    await open('reports');
    await page.getByLabel('App').selectOption('thrifty');
    await page.waitForURL(/app=thrifty/);
    await page.getByRole('link', { name: '7 days' }).click();
    await see('from 1,000');
    await page.getByRole('combobox', { name: 'Channel' }).selectOption('Slack');
    await page.waitForURL(/channel=slack/);
    await page.reload();
    expect(await headline('Conversations')).toMatch(/1,500\s+↑ 50% from 1,000/);
    await see(/It leaves out 1,500 calls of unlisted/);
    expect(await region('Budget').innerText()).toContain('0.00 of 5.00');

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button('Download Tools as CSV').click(),
    ]);
    expect(download.suggestedFilename()).toMatch(/^thrifty_slack_tools_[\d-]+_[\d-]+\.csv$/);
    expect(await readFile(await download.path(), 'utf8')).toBe(
      '\uFEFF"Tool","Calls","Calls before","Errors","Error rate (%)","Mean time (ms)"\r\n"\'=1+1,""é""",1500,1000,1,0.1,20\r\n',
    );

    const day = new Date(past[0].at);
    await page.getByLabel('First day').fill(dateIn(+day - DAY_MS));
    await page.getByLabel('Last day').fill(dateIn(+day + DAY_MS));
    await enter(button('Show these days'));
    await see('from 0');
    const chart = region('Conversations, by day');
    await chart.locator('.u-over').hover();
    await see('1,500', chart);
    await chart.locator('.u-over').click();
    await see('No such session is stored');
    expect(page.url()).toContain(`channel=slack&from=${dateIn(+day)}&to=${dateIn(+day)}`);
  });

  test('a wrong period is named, and so is a service that is away', async () => {
    await open('reports', { from: daysAgo(2), to: daysAgo(5) });
    await see('The first day must not be after the last, or after today.');
    await reports.kill();
    await open('reports');
    await see('The reports service does not answer');
    expect(idsIn(await manager.get(listPath({ figure: 'resolved' })))).toEqual(['alone']);
  });
});
