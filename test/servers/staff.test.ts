// Staff in Chromium, on separate servers, with two copies of the dashboard and a real OIDC provider.
import { Api, hasServers, RecadoProcess, until } from '@recado/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { callsOnce, newSession, useRecado } from '../behaviour/recado.ts';
import { placesHolding } from '../behaviour/stores.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { OidcProvider } from '../browser/oidc-provider.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';

describe.runIf(hasChromium && hasServers)('staff', () => {
  const provider = new OidcProvider();
  const settings = { RECADO_API_KEYS: 'api-secret', RECADO_ADMIN_KEY: 'admin-secret' };
  beforeAll(async () => void Object.assign(settings, (await provider.listen()).settings));
  afterAll(() => provider.close());
  const recado = useRecado('real servers', {
    processes: [['ingest'], ['agent', 'memory', 'embedding'], ['dashboard']],
    memoryOn: 'postgres',
    settings,
  });
  const tab = useTab();
  const { open, openTimeline, press, see, takePhone, expectToFit } = operatorIn(tab);
  beforeAll(() => void Object.assign(tab, { url: dashboardUrl(recado) }));
  beforeEach(async () => {
    await tab.page.goto('about:blank');
    await tab.page.context().clearCookies();
  });

  const admin = () => new Api(recado.api.url, 'admin-secret');
  const invite = async (id, details) =>
    (await admin().request('PUT', `/v1/admin/staff/${id}`, { name: id, apps: ['hotel'], ...details })).body
      .token;
  const trail = async (query) => (await admin().get(`/v1/admin/audit?${query}`)).entries;
  const pages = () => tab.page.getByRole('navigation', { name: 'Pages' }).getByRole('link');
  const statusWith = async (cookie, url = tab.url) =>
    (await new Api(url).request('GET', '/api/access', undefined, { cookie })).status;

  async function signIn(key) {
    const answer = await new Api(tab.url).request('POST', '/api/sign-in', { key }, { origin: tab.url });
    return answer.headers.get('set-cookie').split(';')[0];
  }
  const signOut = (cookie) =>
    new Api(tab.url).request('POST', '/api/sign-out', {}, { cookie, origin: tab.url });

  async function startCopy() {
    const copy = new RecadoProcess(['serve', 'dashboard'], recado.deployment.settings);
    onTestFinished(() => copy.kill());
    await copy.ready();
    return until('it says where it is', () => dashboardUrl({ deployment: { logs: copy.stdout } }));
  }

  test('an admin invites a person, who works under their own name until they are removed', async () => {
    const { page } = tab;
    const guest = newSession({ app: 'hotel' });
    recado.gemini.script = callsOnce('refund', { amount: 500 });
    await recado.api.say(guest.path, 'Refund me');

    await takePhone();
    await open('staff');
    await page.getByLabel('Token or admin key').fill('admin-secret');
    await press('Sign in');
    await press('Invite a person');
    await page.getByLabel('Name', { exact: true }).fill('Ana Souza');
    await press('Invite');
    await see('The role "staff" needs at least one app.');
    await page.getByLabel('hotel', { exact: true }).check();
    await expectToFit();
    await press('Invite');
    const link = await page.getByLabel('Link', { exact: true }).inputValue();
    await press('Done');
    await expectToFit();
    expect(await placesHolding(recado.deployment, link.split('token=')[1])).toEqual([]);

    const hers = await page.context().browser().newPage();
    onTestFinished(() => hers.close());
    const ana = operatorIn({ page: hers, url: tab.url });
    await hers.goto(link);
    await ana.see('Ana Souza');
    expect(hers.url()).not.toContain('token');
    await ana.open('approvals');
    await ana.press('Approve');
    await ana.see('You approved it.');
    await ana.open('memory');
    await ana.see('Your role does not have this page');

    await press('Edit');
    await page.getByLabel('Manager').check();
    await press('Save');
    await see('manager');
    await hers.reload();
    await ana.button('Export the user').waitFor();

    page.once('dialog', (dialog) => dialog.accept());
    await press('Remove');
    await hers.getByLabel('Token or admin key').waitFor();
    await hers.goto(link);
    await ana.see('This token is not known. It may have been replaced, or its person removed.');

    await open('audit', { app: 'hotel', user: guest.user });
    await see('approval.approved', page.getByRole('row', { name: 'Ana Souza' }));
    await expectToFit();
    expect(
      (await trail(''))
        .filter(({ target }) => target === 'Ana Souza')
        .map(({ by, action }) => `${by}: ${action}`),
    ).toEqual(['Admin key: staff.removed', 'Admin key: staff.changed', 'Admin key: staff.invited']);
  });

  test('a role lands on the inbox, and every page that it is shown loads with no request refused', async () => {
    const { page } = tab;
    const guest = newSession({ app: 'hotel' });
    await recado.api.say(guest.path, 'Hello there');
    for (const role of ['staff', 'manager']) {
      await page.goto('about:blank');
      await open('sign-in', { token: await invite(`a-${role}`, { role }) });
      await see(`a-${role}`);
      await page.getByRole('heading', { name: 'Inbox', level: 1 }).waitFor();
      const refused = [];
      const note = (response) => response.status() === 403 && refused.push(response.url());
      page.on('response', note);
      const names = [];
      for (const link of await pages().all()) {
        await link.click();
        names.push((await link.innerText()).replace(/\s*\d+$/, ''));
        await page.getByRole('heading', { name: names.at(-1), level: 1 }).waitFor();
        await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
      }
      if (role === 'manager') {
        await openTimeline(guest);
        await see('Hello there');
        expect(await page.getByRole('link', { name: 'Its jobs' }).count()).toBe(0);
      }
      page.off('response', note);
      expect(refused).toEqual([]);
      if (role === 'staff') expect(names).toEqual(['Inbox', 'Approvals']);
      else expect(names).toEqual(expect.arrayContaining(['Inbox', 'Sessions', 'Approvals', 'Memory']));
      expect((await page.goto(`${tab.url}/queues`)).status()).toBe(403);
    }
  });

  test('OIDC signs in a verified email that is on the staff, and nobody else', async () => {
    const { page } = tab;
    const toProvider = () => page.getByRole('button', { name: /^Continue with localhost/ }).click();
    async function logIn(email, button = 'Log in') {
      await page.context().clearCookies();
      await toProvider();
      await page.getByLabel('Email').fill(email);
      await press(button);
    }
    await invite('bia', { role: 'manager', email: 'bia@hotel.test' });
    await invite('caio', { role: 'admin', email: 'unverified@hotel.test' });

    await open('');
    await toProvider();
    await page.getByText('The provider in OIDC_ISSUER cannot be used').waitFor();
    provider.register(`${tab.url}/oidc/callback`);

    await logIn('unverified@hotel.test');
    await page.getByText('has not verified your email').waitFor();
    await logIn('stranger@hotel.test');
    await page.getByText('Nobody on the staff has your email').waitFor();
    await logIn('bia@hotel.test', 'Cancel');
    await page.getByText('The provider did not sign you in').waitFor();

    await open('memory');
    const callback = page.waitForRequest(/\/oidc\/callback\?/);
    await logIn('Bia@Hotel.test');
    await see('bia');
    await page.getByRole('heading', { name: 'Memory' }).waitFor();
    await press('Sign out');
    await page.getByLabel('Token or admin key').waitFor();
    expect(
      (await trail('staffId=bia')).map(({ action }) => action).filter((action) => action.startsWith('staff')),
    ).toEqual(['staff.signed_out', 'staff.signed_in']);

    await page.goto((await callback).url());
    await page.getByText('That sign-in took too long').waitFor();
  });

  test('signing out ends that sign-in and its stream in every copy, even while ingest is away', async () => {
    const token = await invite('dora', { role: 'admin' });
    const [early, dora, otherDora] = [await signIn('admin-secret'), await signIn(token), await signIn(token)];
    await signOut(early);
    const copy = await startCopy();
    expect(await statusWith(early, copy)).toBe(401);

    const board = await new Api(copy, token).get('/queues/api/queues');
    expect(board.queues.map(({ name }) => name)).toContain('turns');

    const stream = (cookie) =>
      fetch(`${copy}/api/stream?app=hotel&user=u&session=s`, { headers: { cookie } });
    const doras = await stream(dora);
    await signOut(dora);
    await expect(doras.text()).rejects.toThrow();
    expect([await statusWith(dora, copy), await statusWith(otherDora, copy)]).toEqual([401, 200]);

    await recado.deployment.kill('ingest');
    const late = await signIn('admin-secret');
    expect([await statusWith(late, copy), await statusWith(otherDora, copy)]).toEqual([200, 503]);
    for (const action of ['pause', 'resume'])
      await new Api(copy).request('PUT', `/queues/api/queues/turns/${action}`, undefined, {
        cookie: late,
        origin: copy,
      });
    const admins = await stream(late);
    for (const cookie of [late, otherDora]) await signOut(cookie);
    await expect(admins.text()).rejects.toThrow();
    expect(await statusWith(late, copy)).toBe(401);

    await recado.deployment.startMissing();
    await until('the sign-out is stored', async () => (await statusWith(otherDora, copy)) === 401);
    await until('the entries are stored', async () => (await trail('action=queue.changed')).length === 2);
    expect((await trail('action=queue.changed')).map(({ target }) => target).sort()).toEqual([
      'turns/pause',
      'turns/resume',
    ]);
  });
});
