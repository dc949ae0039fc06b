import { scripted, testAgent } from 'recado/testing';
import { expect, test } from 'vitest';
import config from './recado.config.js';

test('a large refund waits for a yes', async () => {
  const model = scripted([{ tool: 'refund', args: { amount: 80 } }, 'I have asked the desk.', 'Refunded.']);
  const agent = await testAgent(config, { model });

  const asked = await agent.say('I want my 80 back');
  expect(asked.waitingFor).toMatchObject([{ kind: 'approval' }]);
  expect(asked.state).toEqual({});

  const approved = await agent.decide({ approved: true });
  expect(approved.state).toEqual({ 'app:refunded': 80 });
});

test('the restaurant answers later', async () => {
  const model = scripted([{ tool: 'book_table', args: { guests: 2 } }, 'I have asked.', 'It is table 7.']);
  const agent = await testAgent(config, { model, tools: { book_table: () => ({ status: 'asked' }) } });

  await agent.say('A table for two');
  await agent.callback({ table: 7 });
  expect(model.prompts.at(-1)).toContain('"table":7');
});

test('the wake-up call comes on time', async () => {
  const model = scripted([{ tool: 'wake_up', args: { minutes: 480 } }, 'Sleep well.', 'Good morning!']);
  const agent = await testAgent(config, { model });

  await agent.say('Wake me in eight hours');
  expect(await agent.advance({ hours: 7 })).toEqual([]);
  expect(await agent.advance({ hours: 1 })).toMatchObject([{ reply: { text: 'Good morning!' } }]);
});
