import { scripted, testAgent } from 'recado/testing';
import { expect, test } from 'vitest';
import config from './recado.config.js';

const ana = { channel: 'whatsapp', from: '+1 202 555 0101' };
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
const books = (days: number) => [{ tool: 'book', args: { at: inDays(days) } }, 'Please confirm.', 'Booked.'];

test('a booking gets a receipt, and one reminder the day before, even if it is moved', async () => {
  const agent = await testAgent(config, { model: scripted([...books(3), ...books(6), 'See you tomorrow!']) });

  await agent.say('In three days, please', ana);
  const booked = await agent.decide({ approved: true });
  expect(booked.delivery).toEqual({ status: 'sent' });
  expect(new TextDecoder().decode(agent.sent.at(-1)?.file?.data)).toContain('Due: 80.00');

  await agent.say('Make that six', ana);
  await agent.decide({ approved: true });
  expect(await agent.advance({ days: 4 })).toEqual([]);
  await agent.advance({ days: 2 });
  expect(agent.sent.at(-1)).toMatchObject({ channel: 'whatsapp', text: 'See you tomorrow!' });
});

test('a receipt that WhatsApp refuses costs the words nothing', async () => {
  const agent = await testAgent(config, {
    model: scripted(books(3)),
    onSend({ file }) {
      if (file) throw new Error('Too large');
    },
  });
  await agent.say('In three days, please', ana);
  expect((await agent.decide({ approved: true })).delivery?.status).toBe('failed');
  expect(agent.sent.at(-1)?.text).toBe('Booked.');
});

test('a recall reaches each patient, until they say STOP', async () => {
  const agent = await testAgent(config, { model: scripted([]) });
  const recall = {
    channel: 'whatsapp',
    template: { name: 'recall', language: 'en_US' },
    text: 'Time for a check-up, {{1}}?',
    recipients: [{ to: ana.from, params: ['Ana'] }],
  };
  expect(await agent.outreach(recall)).toMatchObject({ sent: 1 });
  await agent.say('STOP', ana);
  expect(await agent.outreach(recall)).toMatchObject({ sent: 0, suppressed: 1 });
});
