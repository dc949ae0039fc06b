import { scripted, testAgent } from 'recado/testing';
import { expect, test } from 'vitest';
import config from './recado.config.js';

test('it looks an order up', async () => {
  const model = scripted([{ tool: 'order_status', args: { order: 1001 } }, 'It arrives on Friday.']);
  const agent = await testAgent(config, { model });

  const { calls, reply } = await agent.say('Where is order 1001?');

  expect(calls[0]?.result).toEqual({ order: 1001, status: 'shipped, and arrives on Friday' });
  expect(reply?.text).toBe('It arrives on Friday.');
});
