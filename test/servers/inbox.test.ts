// One shift at a hotel's inbox. Ana works at a desk, and Bea by keyboard at a phone's width. Each test goes on from the last.
import { fileURLToPath } from 'node:url';
import { Api, call, say, until, WhatsAppStandIn } from '@recado/testing';
import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newSession, useRecado } from '../behaviour/recado.ts';
import { hearing } from '../behaviour/voice.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { operatorIn } from '../browser/operator.ts';
import { post } from '../channels/post.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const LARGE_PNG = Buffer.concat([PNG, Buffer.alloc(300_000)]);
const PAGE = '<script>alert(1)</script>';

function model({ message, results }) {
  if (results.length > 0) return say('It is with our staff.');
  if (message.includes('a person')) return call('handoff', { reason: 'Asks for a person' });
  return message.includes('refund') ? call('refund', { amount: 80 }) : say('The assistant here.');
}

describe.runIf(hasChromium)('the inbox, in Chromium', async () => {
  const whatsapp = await WhatsAppStandIn.start();
  afterAll(() => whatsapp.close());
  const port = await getPort({ host: '127.0.0.1' });
  const url = `http://127.0.0.1:${port}`;
  const recado = useRecado('embedded', {
    config: fileURLToPath(new URL('../fixtures/inbox.config.mjs', import.meta.url)),
    settings: {
      ...whatsapp.settings,
      RECADO_API_KEYS: 'inbox-key',
      RECADO_ADMIN_KEY: 'admin-key',
      DASHBOARD_PORT: `${port}`,
    },
    timing: { handoffMs: 1 },
  });

  function useStaff(name) {
    const tab = Object.assign(useTab(), { url });
    const rows = () => tab.page.getByRole('region', { name: 'Conversations' }).locator('.case');
    return Object.assign(tab, operatorIn(tab), {
      name,
      row: (text) => rows().filter({ hasText: text }),
      names: () => rows().locator('strong').allInnerTexts(),
      reply: () => tab.page.getByLabel('Reply', { exact: true }),
      message: (text) => tab.page.getByRole('log').locator('.message', { hasText: text }),
    });
  }
  const [ana, bea] = [useStaff('Ana'), useStaff('Bea')];
  const [carla, dinis, elsa] = ['Carla', 'Dinis', 'Elsa'].map((name) => whatsapp.newPerson({ name }));
  const tokens = {};

  async function writes(person, content, fields = {}) {
    recado.gemini.script = hearing(model);
    const entry = whatsapp.message(
      person,
      typeof content === 'string' ? { text: { body: content } } : content,
      fields,
    );
    await post(recado, 'hotel/channels/whatsapp', whatsapp, whatsapp.batch(entry));
    await recado.api.settled();
  }
  const received = (person) => person.received.map(({ text, type }) => text?.body ?? type);
  const eventually = (read) => expect.poll(read, { timeout: 30_000 });

  beforeAll(async () => {
    for (const [name, app] of [
      ['Ana', 'hotel'],
      ['Bea', 'hotel'],
      ['Rui', 'bank'],
    ]) {
      const member = { name, role: 'staff', apps: [app] };
      tokens[name] = (
        await new Api(recado.api.url, 'admin-key').request('PUT', `/v1/admin/staff/${name}`, member)
      ).body.token;
    }
    await bea.page.setViewportSize({ width: 360, height: 740 });
    // Headless Chromium shows no notification, so the page is given one that is only noted.
    await ana.page.addInitScript(() => {
      window.notified = [];
      window.Notification = class extends EventTarget {
        static permission = 'granted';
        static requestPermission = async () => 'granted';
        constructor(title) {
          super();
          window.notified.push(title);
        }
      };
    });
    for (const { open, see, name } of [ana, bea]) {
      await open('sign-in', { token: tokens[name] });
      await see('All caught up');
    }
  });

  test('customers arrive by themselves, longest wait first, and are counted everywhere', async () => {
    await ana.press('Notify me');
    await ana.button('Notifications on').waitFor();
    await writes(carla, 'I want a person');
    await writes(dinis, 'Get me a person');
    await writes(elsa, 'A refund, please');
    await writes(carla, 'HELP');
    await recado.api.say(newSession({ app: 'bank' }).path, 'a person');

    await ana.row('HELP').waitFor();
    for (const one of [ana, bea]) await eventually(one.names).toEqual(['Carla', 'Dinis', 'Elsa']);
    expect(await ana.row('Carla').innerText()).toMatch(/HELP\s+WhatsApp · Asks for a person/);
    expect(await ana.row('Elsa').innerText()).toContain('Needs approval: refund');
    await eventually(() => ana.page.title()).toBe('(3) Inbox · Recado');
    await eventually(() => ana.page.evaluate(() => [...new Set(window.notified)])).toEqual([
      'Carla',
      'Dinis',
      'Elsa',
    ]);
    await bea.expectToFit();

    const { problems } = await recado.api.get('/v1/status');
    expect(problems).toMatchObject([
      { kind: 'handoff', detail: expect.stringContaining('"hotel", 2 user(s)') },
      { kind: 'handoff', detail: expect.stringContaining('"bank", 1 user(s)') },
    ]);
    const { waiting, alerts } = await new Api(url, 'admin-key').get('/api/overview');
    expect(waiting.groups).toMatchObject([{ lack: 'handed_off', count: 3 }]);
    expect(alerts).toMatchObject([{ link: { href: '#/inbox' } }]);
  });

  test('a conversation has photos, voice notes and files, which only its staff can open, and never as a page', async () => {
    await writes(carla, {
      image: { ...whatsapp.upload({ bytes: LARGE_PNG, type: 'image/png' }), caption: '<b>The leak</b>' },
    });
    await ana.row('<b>The leak</b>').waitFor();
    await writes(carla, {
      audio: whatsapp.upload({ bytes: Buffer.from('OggSIt is dripping'), type: 'audio/ogg' }),
    });
    await writes(carla, {
      document: {
        ...whatsapp.upload({ bytes: Buffer.from(PAGE), type: 'text/html' }),
        filename: 'bill.html',
      },
    });
    const user = encodeURIComponent(`whatsapp:${carla.userId}`);
    await recado.api.request('PUT', `/v1/apps/hotel/users/${user}/profile/room`, {
      text: 'Stays in room 12',
    });
    await ana.row('Carla').click();

    const photo = ana.message('<b>The leak</b>').getByRole('img');
    await eventually(() => photo.evaluate((image) => image.naturalWidth)).toBe(1);
    await ana.message('It is dripping').locator('audio').waitFor();
    await ana.see('Stays in room 12');
    const link = await ana.page.getByRole('link', { name: 'bill.html', exact: true }).getAttribute('href');
    const openAs = (token) => fetch(link, { headers: { authorization: `Bearer ${token}` } });
    const file = await openAs(tokens.Bea);
    expect(await file.text()).toBe(PAGE);
    expect(Object.fromEntries(file.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment/),
    });
    expect([(await openAs(tokens.Rui)).status, (await fetch(link)).status]).toEqual([403, 401]);
  });

  test('one takes and replies with a file, the other sees it, and no row moves under the pointer', async () => {
    await bea.enter(bea.row('Carla'));
    await ana.press('Take');
    await bea.see('WhatsApp · With Ana');
    await bea.reach(bea.reply());
    await bea.page.keyboard.type('Sorry about that');
    await bea.page.keyboard.press('Enter');
    await bea.see('Ana has this conversation. Take over to send your reply.');
    await bea.expectToFit();

    await ana.row('Dinis').hover();
    await ana.page
      .locator('input[type=file]')
      .setInputFiles({ name: 'map.png', mimeType: 'image/png', buffer: PNG });
    await ana.reply().fill('A plumber is coming');
    await ana.reply().press('Enter');
    await ana.see('Answered', ana.row('Carla'));
    expect(await ana.names()).toEqual(['Carla', 'Dinis', 'Elsa']);
    await ana.reply().hover();
    await eventually(ana.names).toEqual(['Dinis', 'Elsa', 'Carla']);

    const sent = bea.message('A plumber is coming');
    await bea.see('Sent', sent);
    expect(await sent.innerText()).toContain('Ana');
    await eventually(() => sent.getByRole('img').evaluate((image) => image.naturalWidth)).toBe(1);
    expect(await bea.page.getByRole('img', { name: 'map.png' }).count()).toBe(1);
    expect(received(carla).slice(1)).toEqual(['A plumber is coming', 'image']);
  });

  test("a draft survives navigation, a reload, a restart and a colleague's hand-back", async () => {
    await bea.page.keyboard.press('Escape');
    await bea.row('Carla').and(bea.page.locator(':focus')).waitFor();
    expect(await bea.row('Carla').innerText()).toContain('Draft');
    await bea.page.keyboard.press('Enter');
    await bea.reply().waitFor();
    await bea.page.reload();
    await bea.reply().waitFor();

    await recado.deployment.kill();
    await bea.page.getByText('your draft is kept').waitFor();
    await recado.deployment.startMissing();
    await writes(carla, 'And a towel?');
    await bea.message('And a towel?').waitFor();
    await ana.press('Hand back');
    await bea.message('The assistant here.').waitFor();
    await bea.see('WhatsApp · With the assistant');

    expect(await bea.reply().inputValue()).toBe('Sorry about that');
    await bea.enter(bea.button('Take and send'));
    await ana.see('WhatsApp · With Bea');
    await eventually(() => received(carla).slice(3)).toEqual(['The assistant here.', 'Sorry about that']);
    await ana.press('Take over');
    await bea.see('WhatsApp · With Ana');
    await ana.press('Close');
    await eventually(ana.names).toEqual(['Dinis', 'Elsa']);
  });

  test('an approval is decided in its conversation', async () => {
    await bea.enter(bea.page.getByRole('link', { name: 'Back to the list' }));
    await bea.enter(bea.row('Elsa'));
    recado.gemini.script = () => say('You have your refund.');
    await bea.enter(bea.button('Approve'));

    await bea.page.getByText('Bea approved refund').waitFor();
    await until('Elsa is told', () => received(elsa).includes('You have your refund.'));
    await bea.expectToFit();
    await eventually(ana.names).toEqual(['Dinis']);
  });

  test("it says when WhatsApp's window is closed, and that a reply was not delivered", async () => {
    const late = whatsapp.newPerson({ name: 'Fábio' });
    await writes(late, 'a person', { timestamp: `${Math.floor(Date.now() / 1000) - 25 * 3_600}` });
    late.isWindowOpen = false;
    whatsapp.refusesAtOnce = true;
    await ana.row('Dinis').click();
    await ana.message('Get me a person').waitFor();
    expect(await ana.page.getByText("WhatsApp's window").count()).toBe(0);

    await ana.row('Fábio').click();
    await ana.page.getByText("WhatsApp's window is closed").waitFor();
    await ana.reply().fill('Are you there?');
    await ana.press('Take and send');
    await ana.message('Are you there?').getByText('Not delivered').waitFor();
    await ana.see('Not delivered', ana.row('Fábio'));
  });

  test('a long conversation opens at its end, and its start can be reached', async () => {
    const session = newSession({ app: 'hotel' });
    await recado.api.request('POST', `${session.path}/handoff`);
    for (let number = 1; number <= 60; number++)
      await recado.api.request('POST', `${session.path}/messages`, { text: `Number ${number}.` });
    await recado.api.settled();
    await ana.open('inbox', { app: 'hotel', user: session.user, session: session.id });

    const last = await ana.message('Number 60.').boundingBox();
    expect(last.y + last.height).toBeLessThan((await ana.reply().boundingBox()).y);
    expect(await ana.message('Number 1.').count()).toBe(0);
    await ana.press('Show earlier messages');
    await ana.message('Number 1.').waitFor();
    expect(await ana.message('Number').count()).toBe(60);
  });

  const visitor = { app: 'hotel', user: `visitor:40ce47${'0'.repeat(26)}`, session: 'chat' };
  const visitorPath = `/v1/apps/hotel/users/${visitor.user}`;

  test('a visitor has a short name, and their whole id is in the details', async () => {
    await recado.api.request('POST', `${visitorPath}/sessions/chat/handoff`);
    await recado.api.settled();
    await ana.open('inbox', visitor);
    await ana.row('Visitor 40ce47').waitFor();
    await ana.page.getByRole('heading', { name: 'Visitor 40ce47' }).waitFor();
    await ana.see(visitor.user);
  });

  test('a conversation that is erased while it is open says so, below its heading', async () => {
    await recado.api.request('DELETE', visitorPath);
    const notice = await ana.page.getByText('This conversation is not here').boundingBox();
    const header = await ana.page.locator('.case-pane > header').boundingBox();
    expect(notice.y).toBeGreaterThan(header.y + header.height);
  });
});
