import { Api, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { dashboardUrl } from '../browser/operator.ts';
import { run } from './command.ts';
import { callsOnce, newSession } from './recado.ts';

const statusOf = async (api, ...request) => (await api.request(...request)).status;

export function staff(recado, mode) {
  const admin = () => createClient({ url: recado.api.url, key: 'admin-key' });
  const guest = () => newSession({ app: 'hotel' });
  const trailOf = async ({ app, user }) =>
    (await recado.api.get(`/v1/apps/${app}/audit?user=${encodeURIComponent(user)}`)).entries.toReversed();

  async function invite(role, details = {}) {
    const id = unique(role);
    const { token } = await admin().staff.invite(id, {
      name: `Name of ${id}`,
      role,
      apps: ['hotel'],
      ...details,
    });
    return { id, name: `Name of ${id}`, token, api: new Api(recado.api.url, token) };
  }

  /** `ended` resolves when the server ends or cuts the stream. */
  async function openStream(url, headers) {
    const response = await fetch(url, { headers });
    expect(response.status).toBe(200);
    return { ended: response.text().catch(() => 'cut') };
  }

  test.concurrent('a reply and a decision carry the name of the token, whatever the request says', async () => {
    const [ana, session] = [await invite('staff'), guest()];
    recado.gemini.script = callsOnce('refund', { amount: 500 });
    const { waitingFor } = await recado.api.say(session.path, 'My secret wish');
    const decision = { approved: true, by: 'The boss', note: 'A secret note' };
    await ana.api.request('POST', `/v1/apps/hotel/approvals/${waitingFor[0].id}?wait=60`, decision);
    await ana.api.request('POST', `${session.path}/replies`, { text: 'A secret reply', author: 'The boss' });

    const log = await until('the reply is logged', async () => {
      const text = JSON.stringify(await ana.api.get(session.path));
      return text.includes('A secret reply') && text;
    });
    expect(log).not.toContain('The boss');
    expect(log.split(ana.name).length - 1).toBeGreaterThanOrEqual(2);

    const own = { at: expect.any(String), by: ana.name, staffId: ana.id, app: 'hotel' };
    expect(await trailOf(session)).toEqual(
      ['approval.approved', 'reply.sent', 'session.viewed'].map((action) => ({
        ...own,
        action,
        userId: session.user,
        sessionId: session.id,
      })),
    );
  });

  test.concurrent("what was refused is not recorded, and an approval is not another app's to decide", async () => {
    const [outsider, session] = [await invite('manager', { apps: ['shop'] }), guest()];
    recado.gemini.script = callsOnce('refund', { amount: 500 });
    const [{ id }] = (await recado.api.say(session.path, 'Refund me')).waitingFor;

    expect(await statusOf(outsider.api, 'POST', `/v1/apps/shop/approvals/${id}`, { approved: true })).toBe(
      404,
    );
    expect(await statusOf(outsider.api, 'DELETE', session.userPath)).toBe(403);
    expect((await admin().audit({ staffId: outsider.id })[Symbol.asyncIterator]().next()).done).toBe(true);
    await recado.api.request('POST', `/v1/apps/hotel/approvals/${id}?wait=60`, { approved: false });
  });

  test.concurrent('after an erasure the trail can be asked about the user, and names them nowhere', async () => {
    const [manager, session] = [await invite('manager'), guest()];
    await recado.api.say(session.path, 'Hello');
    await recado.api.get(session.path);
    for (const api of [manager.api, manager.api]) await api.get(`${session.userPath}/export`);
    expect((await trailOf(session)).map(({ userId }) => userId)).toEqual(Array(3).fill(session.user));

    await manager.api.request('DELETE', session.userPath);
    await recado.api.get(`${session.userPath}/export`);
    const erased = await trailOf(session);
    const key = expect.stringMatching(/^API key [\da-f]{6}$/);
    expect(erased.map(({ by, action }) => [by, action])).toEqual([
      [key, 'session.viewed'],
      [manager.name, 'user.exported'],
      [manager.name, 'user.exported'],
      [manager.name, 'user.erased'],
      [key, 'user.exported'],
    ]);
    expect(JSON.stringify(erased)).not.toMatch(new RegExp(`${session.user}|${session.id}`));

    await recado.api.say(session.path, 'I am back');
    await manager.api.get(session.path);
    expect((await trailOf(session)).map(({ userId }) => userId)).toEqual([...Array(5), session.user]);
  });

  test.concurrent('a user who is named by a phone number is recorded as themselves, and erasing them leaves neither', async () => {
    const [manager, session] = [await invite('manager'), guest()];
    const number = `551198${String(Date.now()).slice(-7)}`;
    const byPhone = newSession({ app: 'hotel', user: `whatsapp:+${number}` });
    await recado.api.say(session.path, 'Hello');
    await recado.api.request('PUT', `${session.userPath}/identities/whatsapp/${number}`);
    await manager.api.get(`/v1/apps/hotel/identities/whatsapp/${number}`);
    await manager.api.get(`${byPhone.userPath}/export`);
    expect((await trailOf(byPhone)).map(({ action, userId }) => [action, userId])).toEqual(
      ['identity.linked', 'identities.viewed', 'user.exported'].map((action) => [action, session.user]),
    );

    await manager.api.request('DELETE', byPhone.userPath);
    await manager.api.get(`${byPhone.userPath}/export`);
    const { entries } = await recado.api.get(`/v1/apps/hotel/audit?staffId=${manager.id}`);
    expect(entries.map(({ userId }) => userId)).toEqual(Array(4).fill(undefined));
    expect((await trailOf(session)).at(-1).action).toBe('user.erased');
    expect((await trailOf(byPhone)).map(({ action }) => action)).toEqual([
      'identity.linked',
      'identities.viewed',
      'user.exported',
      'user.erased',
      'user.exported',
    ]);
  });

  test.concurrent('the trail comes in pages, newest first', async () => {
    const manager = await invite('manager');
    const documents = ['a', 'b', 'c'].map(unique);
    for (const id of documents) await manager.api.request('DELETE', `/v1/apps/hotel/knowledge/${id}`);

    const first = await recado.api.request('GET', `/v1/apps/hotel/audit?staffId=${manager.id}&limit=2`);
    const second = await recado.api.request('GET', /<(.*)>/.exec(first.headers.get('link'))[1]);
    expect([...first.body.entries, ...second.body.entries].map(({ target }) => target)).toEqual(
      documents.toReversed(),
    );
    expect(second.headers.get('link')).toBeNull();
  });

  test.concurrent.for(['removed', 'invited again'])(
    'a token ends at once, with its stream, when its person is %s',
    async (how) => {
      const [person, session] = [await invite('staff'), guest()];
      await recado.api.say(session.path, 'Hello');
      const stream = await openStream(`${recado.api.url}${session.path}/stream`, {
        authorization: `Bearer ${person.token}`,
      });

      if (how === 'removed') await admin().staff.remove(person.id);
      else await admin().staff.invite(person.id, { name: 'Again', role: 'staff', apps: ['hotel'] });
      expect(await statusOf(person.api, 'GET', session.path)).toBe(401);
      expect(await stream.ended).toBe('cut');
    },
  );

  test.concurrent('a wrong invitation says why, and changes nothing', async () => {
    const email = `${unique('ana')}@hotel.test`;
    const [first, second] = [await invite('staff', { email }), await invite('staff')];
    const again = (details) =>
      admin().staff.invite(second.id, { name: 'B', role: 'staff', apps: ['hotel'], ...details });

    await expect(again({ email: email.toUpperCase() })).rejects.toThrow(`already the email of "${first.id}"`);
    await expect(again({ apps: ['hotle'] })).rejects.toThrow('no app named "hotle"');
    await expect(again({ apps: [] })).rejects.toThrow('needs at least one app');
    await expect(again({ role: 'owner' })).rejects.toThrow('body.role');
    await expect(again({ name: ' ' })).rejects.toThrow('body.name');
    expect(await statusOf(recado.api, 'PUT', '/v1/admin/staff/x', { name: 'X', role: 'admin' })).toBe(401);
    expect(await statusOf(second.api, 'GET', '/v1/apps/hotel/approvals')).toBe(200);
    expect(await admin().staff.list()).toContainEqual({
      id: first.id,
      name: first.name,
      role: 'staff',
      apps: ['hotel'],
      email,
    });
  });

  if (mode === 'real servers') return;

  test.concurrent('`recado invite` gives a link whose sign-in lists only its apps, and ends with its person', async () => {
    const [name, url] = [unique('Ana'), dashboardUrl(recado)];
    const [own, other] = [guest(), newSession()];
    for (const { path } of [own, other]) await recado.api.say(path, 'Hello');
    const { stdout } = await run(recado.deployment, [
      'invite',
      name,
      '--role',
      'manager',
      '--app',
      'hotel',
      '--dashboard',
      url,
    ]);
    const [address, key] = stdout.trim().split('/#/sign-in?token=');
    const dashboard = new Api(address);
    const signedIn = await dashboard.request('POST', '/api/sign-in', { key }, { origin: url });
    const cookie = signedIn.headers.get('set-cookie').split(';')[0];
    const find = ({ id }) => dashboard.request('GET', `/api/sessions?text=${id}`, undefined, { cookie });

    expect((await find(own)).body.sessions).toHaveLength(1);
    expect((await find(other)).body.sessions).toEqual([]);
    await admin().staff.remove(name);
    expect((await find(own)).status).toBe(401);
  });
}
