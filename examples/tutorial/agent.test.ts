import { scripted, testAgent } from 'recado/testing';
import { expect, test } from 'vitest';
import config from './recado.config.js';

test('a small refund is made at once', async () => {
  const model = scripted([{ tool: 'refund', args: { amount: 20 } }, 'It is refunded.']);
  const agent = await testAgent(config, { model });

  const { calls } = await agent.say('Please refund 20');
  expect(calls[0]?.result).toEqual({ refunded: 20 });
});

test('a large refund waits for a yes', async () => {
  const model = scripted([{ tool: 'refund', args: { amount: 80 } }, 'I have asked.', 'It is refunded.']);
  const agent = await testAgent(config, { model });

  const asked = await agent.say('Please refund 80');
  expect(asked.waitingFor).toMatchObject([{ kind: 'approval' }]);

  const approved = await agent.decide({ approved: true });
  expect(approved.calls[0]?.result).toEqual({ refunded: 80 });
});
