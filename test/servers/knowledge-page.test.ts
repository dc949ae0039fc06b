// A manager keeps a hotel's knowledge. Each test goes on from the last.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Api, call, say } from '@recado/testing';
import { beforeAll, describe, expect, test } from 'vitest';
import { swollenPdf } from '../../packages/readers/test/pdfs.ts';
import { callsOnce, newSession, useRecado } from '../behaviour/recado.ts';
import { hasChromium, useTab } from '../browser/chromium.ts';
import { dashboardUrl, operatorIn } from '../browser/operator.ts';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
const KNOWLEDGE = '/v1/apps/hotel/knowledge';

describe.runIf(hasChromium)('the Knowledge page, in Chromium', () => {
  const recado = useRecado('embedded', {
    config: fixture('knowledge.config.mjs'),
    settings: { RECADO_API_KEYS: 'hotel-key', RECADO_ADMIN_KEY: 'admin-key' },
  });
  const tab = useTab();
  const { open, see, press, takePhone, expectToFit } = operatorIn(tab);
  const follow = (name) => tab.page.getByRole('link', { name, exact: true }).click();
  const field = (name) => tab.page.getByRole('dialog').getByRole('textbox', { name, exact: true });
  const seeMatch = (pattern) => tab.page.getByText(pattern).first().waitFor();
  const card = (name) => tab.page.getByRole('article', { name, exact: true });
  const pick = (files) =>
    tab.page
      .locator('input[type=file]')
      .setInputFiles(
        Object.entries(files).map(([name, bytes]) => ({ name, mimeType: '', buffer: Buffer.from(bytes) })),
      );

  async function tryQuestion(question) {
    await recado.api.settled();
    await tab.page.getByLabel('Try a question').fill(question);
    await press('Try');
    return tab.page.getByRole('region', { name: 'What the agent would find' });
  }

  beforeAll(async () => {
    tab.url = dashboardUrl(recado);
    tab.page.on('dialog', (dialog) => dialog.accept());
    const member = { name: 'Manager', role: 'manager', apps: ['hotel'] };
    const { body } = await new Api(recado.api.url, 'admin-key').request(
      'PUT',
      '/v1/admin/staff/manager',
      member,
    );
    await open('sign-in', { token: body.token });
    await follow('Knowledge');
    await see('From the config');
  });

  test('files are uploaded and found, and a bad one is named and replaces nothing', async () => {
    await pick({
      'guide.pdf': readFileSync(fixture('knowledge/guide.pdf')),
      'broken.docx': 'PK',
      'faq.csv': 'question,answer,author\nIs there a gym?,<b>No</b>.,x\nIs there a pool?,On the roof.,y',
    });
    await see('faq.csv was added; left out the columns author.');
    await seeMatch(/^broken.docx: .*damaged/);
    await see('3 documents');

    await pick({ 'guide.pdf': readFileSync(fixture('knowledge/locked.pdf')) });
    await seeMatch(/^guide.pdf: It is locked/);
    await (await tryQuestion('charger')).getByText(/guide.pdf > page 1 > .*Parking/).waitFor();
    await (await tryQuestion('gym')).getByText('<b>No</b>.').waitFor();
  });

  test("an edit does not overwrite another person's unseen, and a document can be deleted", async () => {
    await open('knowledge');
    await follow('faq.csv');
    await field('Text').fill('Mine.');
    await recado.api.request('PUT', `${KNOWLEDGE}/faq.csv`, { text: 'Theirs.' });
    await press('Save');
    await see('Theirs.', tab.page.getByRole('region', { name: 'Their version' }));
    expect((await recado.api.get(`${KNOWLEDGE}/faq.csv`)).text).toBe('Theirs.');
    await takePhone();
    await expectToFit();

    await press('Save mine anyway');
    await see('faq.csv was saved.');
    expect((await recado.api.get(`${KNOWLEDGE}/faq.csv`)).text).toBe('Mine.');
    await follow('faq.csv');
    await press('Delete');
    await see('2 documents');
    await expectToFit();
  });

  test('the commonest question is first, and becomes an answer only when a person saves it', async () => {
    const guests = [1, 2, 3].map(() => newSession({ app: 'hotel' }));
    recado.gemini.script = callsOnce('faq_lookup', { query: 'kayak' });
    await recado.api.say(guests[0].path, 'Can I rent a kayak?');
    recado.gemini.script = () => call('handoff');
    await recado.api.say(guests[1].path, 'Hello, do you rent kayaks');
    await recado.api.request('POST', `${guests[1].path}/replies`, {
      text: 'Yes, at the pier. Enjoy your stay!',
    });
    recado.gemini.script = () => say('No idea.');
    await recado.api.say(guests[2].path, '<i>Who won the match?</i>', 'm');
    await recado.api.request('POST', `${guests[2].path}/messages/m/feedback`, { score: -1 });
    await recado.api.settled();

    await follow('Open questions');
    await see('Thumbs down: 1');
    expect(await tab.page.locator('article h2').allInnerTexts()).toEqual([
      'Hello, do you rent kayaks',
      '<i>Who won the match?</i>',
    ]);
    await takePhone();
    await expectToFit();
    await press('Make an answer…', card('Hello, do you rent kayaks'));
    expect(await field('Answer').inputValue()).toBe('Yes, at the pier. Enjoy your stay!');
    expect((await recado.api.search(KNOWLEDGE, 'kayak')).results).toEqual([]);
    await field('Question').fill('Do you rent kayaks?');
    await field('Answer').fill('Yes, at the pier.');
    await press('Save');
    await card('Hello, do you rent kayaks').waitFor({ state: 'detached' });
    await press('Dismiss');
    await see('No open questions');
    await (await tryQuestion('kayak')).getByText('Yes, at the pier.').waitFor();

    const { entries } = await recado.api.get('/v1/apps/hotel/audit?staffId=manager');
    expect([...new Set(entries.map(({ action }) => action))]).toEqual(
      expect.arrayContaining([
        'document.saved',
        'document.deleted',
        'questions.listed',
        'questions.dismissed',
      ]),
    );
  });

  test("the list is paged and searched, and another app's is closed", async () => {
    for (let room = 100; room < 150; room++)
      await recado.api.request('PUT', `${KNOWLEDGE}/room-${room}`, {
        title: `Suíte ${room}`,
        text: 'A room.',
      });
    await open('knowledge');
    await follow('Next page');
    await see('Suíte 149');
    await tab.page.getByLabel('Part of a title or a name').fill('SUITE 12');
    await press('Find');
    await see('10 documents');
    await open('knowledge', { app: 'bank' });
    await seeMatch(/outside your apps/);
  });

  test('a file that is too large, or unpacks to gigabytes, is refused while turns go on', async () => {
    const put = (body) =>
      fetch(`${recado.api.url}${KNOWLEDGE}/guide.pdf`, {
        ...{ method: 'PUT', body },
        headers: { authorization: 'Bearer hotel-key', 'content-type': 'application/pdf' },
      }).then(async (response) => [response.status, (await response.json()).detail]);
    const swollen = put(swollenPdf());
    expect((await recado.api.say(newSession({ app: 'hotel' }).path, 'Hello')).status).toBe('answered');
    expect(await swollen).toEqual([
      400,
      'guide.pdf: Reading it takes more than 1024 MiB of memory. Split it.',
    ]);
    expect(await put(Buffer.alloc(2 ** 27 + 1))).toEqual([
      413,
      'guide.pdf: A file may hold at most 128 MiB.',
    ]);
    expect((await recado.api.get(`${KNOWLEDGE}/guide.pdf`)).text).toContain('charger');
  });

  test('an edit of a document from the config lasts until the next start, as the page says', async () => {
    await open('knowledge');
    await follow('Breakfast');
    await seeMatch(/the next start of Recado puts the config's text back/);
    await field('Text').fill('From eight.');
    await press('Save');
    await see('Edited until the next start');

    await recado.deployment.kill('', 'SIGTERM');
    await recado.deployment.startMissing();
    expect((await recado.api.get(`${KNOWLEDGE}/breakfast`)).text).toBe('From seven to ten.');
  });
});
