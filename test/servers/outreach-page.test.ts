// A manager follows a hotel's outreach and its deliveries. Each test goes on from the last.
import { fileURLToPath } from 'node:url';
import { Api, say, WhatsAppStandIn } from '@recado/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { useRecado } from '../behaviour/recado.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';
import { post } from '../channels/post.ts';

describe.runIf(hasChromium)('outreach and deliveries, in Chromium', async () => {
  const whatsapp = await WhatsAppStandIn.start();
  afterAll(() => whatsapp.close());
  const recado = useRecado('embedded', {
    config: fileURLToPath(new URL('../fixtures/inbox.config.mjs', import.meta.url)),
    settings: { ...whatsapp.settings, RECADO_API_KEYS: 'hotel-key', RECADO_ADMIN_KEY: 'admin-key' },
  });
  const tab = useTab();
  const { open, see, press, button, takePhone, expectToFit } = operatorIn(tab);
  const card = (id) => tab.page.getByRole('article', { name: id });
  const [carla, dinis] = ['Carla', 'Dinis'].map((name) => whatsapp.newPerson({ name }));
  const timelineOf = async ({ phone }) => {
    const { userId: user } = await recado.api.get(`/v1/apps/hotel/identities/whatsapp/${phone}`);
    const { sessions } = await recado.api.get(`/v1/apps/hotel/users/${user}/sessions`);
    await open('sessions/timeline', { app: 'hotel', user, session: sessions[0].id });
  };
  const hear = (...entries) => post(recado, 'hotel/channels/whatsapp', whatsapp, whatsapp.batch(...entries));
  const start = (id, recipients, fields = {}) =>
    recado.api.request('PUT', `/v1/apps/hotel/outreach/${id}`, {
      channel: 'whatsapp',
      template: { name: 'recall', language: 'en' },
      text: 'Come again, {{1}}?',
      recipients: recipients.map(({ phone, name }) => ({ to: `+${phone}`, params: [name] })),
      ...fields,
    });

  beforeAll(async () => {
    tab.url = dashboardUrl(recado);
    tab.page.on('dialog', (dialog) => dialog.accept());
    const member = { name: 'Mia', role: 'manager', apps: ['hotel'] };
    const { body } = await new Api(recado.api.url, 'admin-key').request('PUT', '/v1/admin/staff/mia', member);
    await open('sign-in', { token: body.token });
    await tab.page.getByRole('link', { name: 'Outreach' }).click();
    await see('No outreach yet');
  });

  test('its progress follows by itself, and a wrong recipient is named', async () => {
    await start('spring', [carla, { phone: '<b>12</b>', name: 'Nobody' }, dinis]);
    await see('Finished', card('spring'));
    await hear(whatsapp.status(carla.received[0], 'read'));
    await expect
      .poll(() => card('spring').locator('.figure').allInnerTexts(), { timeout: 30_000 })
      .toEqual(['2', '1', '1', '0']);

    await card('spring').getByText('1 failed').click();
    await see('+<b>12</b>', card('spring'));
    await takePhone();
    await expectToFit();
  });

  test('one that is stopped reaches nobody, and the audit trail says who stopped it', async () => {
    await start('summer', [dinis], { at: new Date(Date.now() + 3_600_000).toISOString() });
    await see('Scheduled', card('summer'));
    await press('Stop', card('summer'));
    await see('1 not sent on purpose', card('summer'));
    expect(dinis.received).toHaveLength(1);
    const trail = await new Api(recado.api.url, 'admin-key').get('/v1/admin/audit?action=outreach.stopped');
    expect(JSON.stringify(trail)).toMatch(/Mia.*summer/);
  });

  test("a timeline shows each reply's delivery, and a refused one can be dismissed", async () => {
    recado.gemini.script = () => say('Welcome back.');
    await hear(whatsapp.message(carla, { text: { body: 'Yes' } }));
    await recado.api.settled();
    await hear(whatsapp.failure(carla.received[1], 131026));
    await timelineOf(carla);
    await see('Read');
    await tab.page.getByText(/^Not delivered \(.*131026/).waitFor();
    await see('Welcome back.');

    await press('Sign out');
    await button('Sign in').waitFor();
    await open('sign-in', { token: 'admin-key' });
    await tab.page.getByRole('link', { name: 'Dead letters' }).click();
    await press('Dismiss');
    await button('Dismissed').waitFor();
    expect([(await recado.api.settled()).deadLetters, carla.received.length]).toEqual([0, 2]);
  });
});
