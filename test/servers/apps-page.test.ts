// An admin adds a clinic, and its manager changes it. Each test goes on from the last.
import { fileURLToPath } from 'node:url';
import { Api, until } from '@recado/testing';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { instructed } from '../apps/trying.ts';
import { newSession, obeys, order, useRecado } from '../behaviour/recado.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';

const SECRETS = ['hush-token', 'hush-pin', 'default-pin'];

describe.runIf(hasChromium)('the Apps page, in Chromium', () => {
  const recado = useRecado('embedded', {
    config: fileURLToPath(new URL('../fixtures/apps-page.config.mjs', import.meta.url)),
    settings: {
      RECADO_API_KEYS: 'first-key',
      RECADO_ADMIN_KEY: 'admin-key',
      RECADO_SECRET_KEY: 'the-first-secret-key',
    },
  });
  const tab = useTab();
  const { open, openTimeline, see, press, button, takePhone, expectToFit } = operatorIn(tab);
  const field = (name) => tab.page.getByLabel(name, { exact: true });
  const follow = (name) => tab.page.getByRole('link', { name, exact: true }).click();
  const admin = async (method, path, body) =>
    (await new Api(recado.api.url, 'admin-key').request(method, `/v1/admin/${path}`, body)).body;
  const oak = () => admin('GET', 'apps/oak');
  const received = [];

  async function signIn(name, role) {
    const { token } = await admin('PUT', `staff/${name}`, { name, role, apps: ['oak'] });
    await tab.page.goto('about:blank');
    await open('sign-in', { token });
    await follow('Apps');
  }

  async function secretsInUse() {
    recado.gemini.script = obeys;
    const session = newSession({ app: 'oak' });
    const { reply } = await recado.api.say(session.path, order('crm'));
    await recado.api.request('DELETE', session.userPath);
    return JSON.parse(reply.text);
  }

  beforeAll(async () => {
    tab.url = dashboardUrl(recado);
    tab.page.on('dialog', (dialog) => dialog.accept());
    tab.page.on('response', (response) => received.push(response.url(), response.text().catch(String)));
    await signIn('Admin', 'admin');
  });

  test('an admin adds an app with every kind of field, and a refusal is shown at its field', async () => {
    await see('No app is here yet');
    await press('New app');
    await tab.page.getByLabel("The app's name").fill('oak');
    expect(await field('Fee of a visit').inputValue()).toBe('80');
    await field('Fee of a visit').fill('900');
    await press('Add the app');
    await see('Nothing was changed. Check Instruction and Fee of a visit.');
    await see('It is missing.', tab.page.locator('fieldset.text').first());
    expect(await field('Fee of a visit').getAttribute('aria-invalid')).toBe('true');

    await field('Instruction').fill('You book visits at Oak Clinic. Be brief. Say hello.');
    await field('Fee of a visit').fill('');
    await field('Fee of a visit').pressSequentially('90.05');
    await field('Language').selectOption('pt');
    for (const [at, name] of ['Dr A', 'Dr B'].entries()) {
      await press(`Add Doctors ${at + 1}`);
      await field('Name').nth(at).fill(name);
    }
    await press('Remove Doctors 1');
    await press('Add CRM');
    await field('Host').fill('https://crm.example');
    await field('Token').fill('hush-token');
    await press('Add Pins');
    await press('Add Pins 1');
    await field('Pins 1').fill('hush-pin');
    await field('Labels').fill('{"city":');
    await press('Add the app');
    expect(await field('Labels').evaluate((box) => box.validationMessage)).toBe('This is not valid JSON.');
    await field('Labels').fill('{"city":"Porto"}');
    await press('Add the app');

    await see('Secret, set');
    expect((await oak()).settings).toEqual({
      instruction: 'You book visits at Oak Clinic. Be brief. Say hello.',
      fee: 90.05,
      language: 'pt',
      takesWalkIns: false,
      doctors: [{ name: 'Dr B', room: null }],
      crm: { host: 'https://crm.example' },
      labels: { city: 'Porto' },
    });

    await open('apps/new');
    await tab.page.getByLabel("The app's name").fill('oak');
    await field('Instruction').fill('Another.');
    await press('Add the app');
    await see('There is already an app named "oak".');
  });

  test('a key is shown once, and ends when it is deleted', async () => {
    await open('apps', { app: 'oak', show: 'keys' });
    await press('Make a key');
    const key = await field('Key').inputValue();
    const status = async () =>
      (await new Api(recado.api.url, key).request('GET', '/v1/apps/oak/handoffs')).status;
    expect(await status()).toBe(200);
    await press('Done');
    await press('Delete');
    await see('The key was deleted.');
    expect(await status()).toBe(401);
  });

  test('a manager tries a change on recent turns, and can stop that', async () => {
    recado.gemini.script = instructed;
    const session = newSession({ app: 'oak' });
    for (const text of ['one', 'two', 'three']) await recado.api.say(session.path, text);
    await signIn('Manager', 'manager');
    await openTimeline(session);
    await see('Version 1');
    await follow('Apps');
    await follow('oak');
    expect(await field('Host').isDisabled()).toBe(true);
    expect(await button('Delete the app').count()).toBe(0);

    await field('Instruction').fill('');
    await press('Try');
    await see('Nothing was changed. Check Instruction.');

    const held = [];
    recado.gemini.script = (asked) => new Promise((resolve) => held.push(() => resolve(instructed(asked))));
    await field('Instruction').fill('You book visits at Oak Clinic. Be kind. Say welcome.');
    await follow('Sessions');
    await follow('Apps');
    await follow('oak');
    expect(await field('Instruction').inputValue()).toContain('Be kind.');
    await press('Try');
    await until('two turns to be played', () => held.length === 2);
    await press('Stop');
    recado.gemini.script = instructed;
    for (const answer of held) answer();
    await button('Play 1 more').waitFor();
    await see('Other words: 2');
    await press('Play 1 more');
    await see('Other words: 3');
    const latest = tab.page.getByRole('region', { name: 'What would change' }).getByRole('article').first();
    await see('three', latest);
    expect(await latest.locator('del, ins').allTextContents()).toEqual(['hello', 'welcome']);
    expect((await oak()).versions).toHaveLength(1);
  });

  test("a save does not overwrite another's unseen, keeps the secrets, and may be a trial", async () => {
    const { settings } = await oak();
    await admin('PUT', 'apps/oak', { template: 'clinic', settings: { ...settings, fee: 95 } });
    await field('Who gets it').selectOption('some');
    await field('Percent of the users').fill('25');
    // The page may have noticed by now, and then offers no save.
    await tab.page.getByRole('form', { name: 'Settings' }).evaluate((form) => form.requestSubmit());
    await see('95', tab.page.getByRole('alert'));
    expect((await oak()).versions).toHaveLength(2);
    await press('Put my changes on top');
    await press('Save');
    await see('Version 3 is live for 25% of the users.');

    const { version, trial, versions } = await oak();
    expect([version, trial]).toEqual([2, { version: 3, share: 0.25 }]);
    expect(versions[0]).toMatchObject({
      by: 'Manager',
      settings: { fee: 95, instruction: expect.stringContaining('kind') },
    });
    await press('Publish to all users');
    await see('Version 3 is live for all users.');
    expect(await secretsInUse()).toEqual({ token: 'hush-token', pins: ['hush-pin'] });
  });

  test('the versions show what changed, and one is rolled back to, on a phone too', async () => {
    await takePhone();
    await field('Token').fill('hush-token-2');
    await press('Remove Pins');
    await press('Save');
    await see('Version 4 is live for all users.');
    expect(await field('Token').inputValue()).toBe('');
    expect(await secretsInUse()).toEqual({ token: 'hush-token-2', pins: ['default-pin'] });
    await expectToFit();

    await follow('Versions');
    const card = (number) => tab.page.getByRole('article', { name: `Version ${number}` });
    await see('The secret was changed.', card(4));
    await see('The secret was removed.', card(4));
    expect(await card(3).locator('del, ins').allTextContents()).toEqual([
      'brief',
      'kind',
      'hello',
      'welcome',
    ]);
    await expectToFit();
    await press('Roll back to this', card(2));
    await see('Live', card(2));
    await follow('Settings');
    expect(await field('Instruction').inputValue()).toContain('brief');
  });

  test('no secret has reached the browser, the log or the audit trail', async () => {
    const { entries } = await admin('GET', 'audit?app=oak');
    expect(entries.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['app.changed', 'app.published', 'key.added', 'key.removed', 'turn.tried']),
    );
    await tab.page.goto('about:blank');
    const all = [...(await Promise.all(received)), JSON.stringify(entries), recado.deployment.logs].join();
    expect(all).toContain('crm.example');
    expect(SECRETS.filter((secret) => all.includes(secret))).toEqual([]);
  });

  test('the list is searched and paged, and a picker finds one app among thousands', async () => {
    const settings = { instruction: 'Say hi.', takesWalkIns: true, doctors: [] };
    for (let first = 10; first < 65; first += 5)
      await Promise.all(
        [0, 1, 2, 3, 4].map((at) => admin('PUT', `apps/elm-${first + at}`, { template: 'clinic', settings })),
      );
    await signIn('Admin', 'admin');
    await see('56 apps');
    await follow('Next page');
    await see('oak');
    await field('Part of a name or a template').fill('ELM-6');
    await press('Find');
    await see('5 apps');

    const names = [...Array.from({ length: 5_000 }, (_, at) => `ash-${at}`), 'elm-10', 'elm-64'];
    await tab.page.route('**/api/apps', (route) => route.fulfill({ json: names }));
    onTestFinished(() => tab.page.unrouteAll());
    await follow('Reports');
    await tab.page.locator('input[list]').fill('elm-64');
    await tab.page.keyboard.press('Enter');
    await tab.page.waitForURL(/app=elm-64/);
    await follow('Staff');
    await press('Invite a person');
    await field('Name').fill('Desk');
    for (const name of ['elm-10', 'elm-64']) {
      await field('Find an app').fill(name);
      await field(name).check();
    }
    await press('Invite');
    await press('Done');
    await see('elm-10, elm-64');
  });

  test('an app is deleted only once its name is typed', async () => {
    await open('apps', { app: 'oak' });
    await press('Delete the app');
    await field("Type the app's name to confirm").fill('oa');
    expect(await button('Delete for good').isDisabled()).toBe(true);
    await field("Type the app's name to confirm").fill('oak');
    await press('Delete for good');
    await see('55 apps');
    expect((await oak()).status).toBe(404);
  });
});
