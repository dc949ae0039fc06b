// The clinic example as its owner runs it: on WhatsApp, with a spreadsheet for the recall.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { WhatsAppStandIn } from '@recado/testing';
import { afterAll, expect, test } from 'vitest';
import { createClient } from '../dist/index.js';
import { run } from './behaviour/command.ts';
import { order, useRecado } from './behaviour/recado.ts';
import { echoOrObey, inSeconds, read, whatsAppUsers } from './channels/whatsapp-users.ts';

const inExample = (name) => fileURLToPath(new URL(`../examples/clinic/${name}`, import.meta.url));
const whatsapp = await WhatsAppStandIn.start();
afterAll(() => whatsapp.close());
const recado = useRecado('embedded', {
  config: inExample('recado.config.ts'),
  settings: { ...whatsapp.settings, WHATSAPP_TEMPLATE: 'news' },
});
const { writes, settle, report } = whatsAppUsers(recado, whatsapp, 'clinic');
const client = () => createClient({ url: recado.api.url });

test('a patient books on WhatsApp, and gets the receipt and the reminder', async () => {
  recado.gemini.script = echoOrObey;
  const patient = whatsapp.newPerson({ phone: '12025550199' });
  await writes(patient, order('book', { at: inSeconds(3_600) }));
  const { body, action } = patient.received.at(-1).interactive;
  expect(body.text).toMatch(/^Book you for \w+day, /);
  await settle(
    whatsapp.message(patient, {
      interactive: { type: 'button_reply', button_reply: action.buttons[0].reply },
    }),
  );

  expect(patient.received.find(({ file }) => file).file.bytes.toString()).toContain('Due: 80.00');
  expect(read(patient).filter((words) => words.includes('Remind the patient'))).toHaveLength(1);
});

test('a patient who books on the web is reminded on WhatsApp, behind the template', async () => {
  recado.gemini.script = echoOrObey;
  const [patient, web] = [
    whatsapp.newPerson({ phone: '12025550198' }),
    { app: 'clinic', user: 'patient-7', session: 'web' },
  ];
  const number = { channel: 'whatsapp', id: '+1 (202) 555-0198' };
  await client().identities.link(web, number);
  const asked = await client().wait(
    web,
    (await client().send(web, { text: order('book', { at: inSeconds(3_600) }) })).id,
  );
  const booked = await client().wait(
    web,
    (await client().decide('clinic', asked.waitingFor[0].id, { approved: true })).id,
  );
  await settle();

  expect(await (await client().download(booked.reply.attachments[0])).text()).toContain('Booked');
  expect([read(patient), await client().identities.find('clinic', number)]).toEqual([
    ['template news'],
    'patient-7',
  ]);
  await writes(patient, 'what news?');
  expect(read(patient)[1]).toContain('Remind the patient');
});

test('the recall is tried, sent once, and names the rows that are wrong', async () => {
  const [ana, bea] = ['12025550101', '12025550102'].map((phone) => whatsapp.newPerson({ phone }));
  await client().optOut.set({ app: 'clinic', user: 'whatsapp:+12025550102' }, true);
  const csv = `${readFileSync(inExample('recall.csv'), 'utf8')}Cid,1.20256E+10\n`;
  const args = [
    'outreach',
    'recall.csv',
    '--template',
    'recall',
    '--language',
    'en_US',
    '--text',
    'Time for a check-up, {{name}}?',
  ];
  const outreach = (file, ...more) => run(recado.deployment, [...args, ...more], { 'recall.csv': file });

  expect(await outreach(csv, '--dry-run')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/2 recipients: 2 in US.*Time for a check-up, Ana\?.*Nothing was sent/s),
    stderr: expect.stringContaining('Line 4 is left out'),
  });
  expect(await client().outreach.list('clinic')).toEqual([]);
  expect((await outreach(csv)).stdout).toContain('recall: 1 sent, 0 failed, 1 suppressed');
  expect((await outreach(csv)).stdout).toContain('nobody gets it twice');
  expect((await outreach(`${csv}Dan,+12025550103`)).stderr).toContain('give a new --id');

  await report();
  expect([read(ana), read(bea)]).toEqual([['template recall Ana'], []]);
  expect(await client().outreach.get('clinic', 'recall')).toMatchObject({ delivered: 1, suppressed: 1 });
});
