import { unique } from '@recado/testing';
import { expect, test } from 'vitest';
import { newSession, obeys, order } from '../behaviour/recado.ts';

export const tokenLengthIn = async (recado, app) =>
  JSON.parse((await recado.api.say(newSession({ app }).path, order('crm'))).reply.text).tokenLength;

export function access(recado) {
  const { as, admin, put, tryPut, newApp } = recado;

  test.concurrent('a secret is used, kept when it is left out, and shown nowhere', async () => {
    const token = unique('hush');
    const app = await newApp({ crm: { host: 'a', token } });
    recado.gemini.script = obeys;
    await put(app, { crm: { host: 'b' } });
    expect(await tokenLengthIn(recado, app)).toBe(token.length);
    await put(app, { crm: { host: 'b', token: `${token}-2` } });
    expect(await tokenLengthIn(recado, app)).toBe(token.length + 2);

    const shown = await admin('GET', `apps/${app}`);
    expect(shown.body).toMatchObject({ settings: { crm: { host: 'b' } }, secrets: ['crm.token'] });
    expect(shown.body.versions.map(({ changedSecrets }) => changedSecrets.length)).toEqual([1, 0, 1]);
    const refused = await tryPut(app, { crm: { host: 'b', token: `expired-${token}` } });
    expect(refused.body.detail).toBe('[secret] has expired.');
    expect((await tryPut(app, { crm: { host: 'b', token: null } })).body.detail).toMatch(
      /settings\.crm\.token/,
    );
    const others = await Promise.all([admin('GET', 'apps'), admin('GET', `audit?app=${app}`)]);
    expect([shown, ...others].map(({ text }) => text).join() + recado.deployment.logs).not.toContain(token);
  });

  test.concurrent("an app's key opens that app alone, until it is deleted", async () => {
    const [app, other] = await Promise.all([newApp(), newApp()]);
    const { status, body } = await admin('POST', `apps/${app}/keys`);
    expect(status).toBe(201);
    const request = as(body.key);
    const statusAt = async (name) => (await request('GET', `/v1/apps/${name}/handoffs`)).status;
    expect(await Promise.all([app, other, 'shop'].map(statusAt))).toEqual([200, 401, 401]);
    for (const path of ['/v1/status', `/v1/admin/apps/${app}`, '/metrics'])
      expect((await request('GET', path)).status).toBe(401);
    expect((await request('GET', '/list-apps')).body).toEqual([app]);
    expect((await admin('GET', `apps/${app}`)).text).not.toContain(body.key);

    await put(app, { fee: 2 });
    expect(await statusAt(app)).toBe(200);
    await admin('DELETE', `apps/${app}/keys/${body.id}`);
    expect(await statusAt(app)).toBe(401);
  });

  test.concurrent('a manager changes their own app, except what is kept for admins', async () => {
    const [app, other] = await Promise.all([newApp({ crm: { host: 'a', token: 'hush-1' } }), newApp()]);
    await put(app, { crm: { host: 'b' } });
    const { token } = (
      await admin('PUT', `staff/${unique('manager')}`, { name: 'Marta', role: 'manager', apps: [app] })
    ).body;
    const manager = (method, path, body) => as(token)(method, `/v1/admin/apps${path}`, body);
    const change = (name, settings) =>
      manager('PUT', `/${name}`, { template: 'desk', settings: { instruction: 'Mine.', ...settings } });

    expect((await change(app, { crm: {} })).body).toEqual({ version: 3 });
    const refused = [
      change(app, { crm: { host: 'mine' } }),
      change(app, {}),
      change(app, { crm: {}, model: 'gemini-dear' }),
      change(other, {}),
      manager('POST', `/${app}/publish`, { version: 1 }),
      manager('POST', `/${app}/keys`),
    ];
    expect((await Promise.all(refused)).map(({ status }) => status)).toEqual(refused.map(() => 403));
    expect((await manager('GET', '')).body.apps).toMatchObject([{ name: app, version: 3 }]);
    expect((await manager('GET', `/${app}`)).body.versions[0]).toMatchObject({
      by: 'Marta',
      settings: { crm: { host: 'b' } },
    });
  });
}
