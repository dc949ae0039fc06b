import { Apps, Stack } from '@recado/platform';
import { expect, test } from 'vitest';
import { prepare } from '../src/compose/services/agent.ts';

async function start(app, { command = 'serve', settings = {} } = {}) {
  const warnings = [];
  const config = { apps: { shop: { instruction: '', ...app } } };
  const setup = {
    config,
    apps: new Apps(config.apps),
    stack: new Stack(),
    settings,
    keysOptional: command === 'dev',
    announce: (warning) => warnings.push(warning),
  };
  return { problems: (await prepare(setup)).definition.problems, warnings };
}

test('`serve` with no real model has a problem, once for an app and its sub-agents', async () => {
  expect(await start({ subAgents: { clerk: { instruction: '', description: 'a' } } })).toEqual({
    problems: [{ kind: 'model', detail: expect.stringMatching(/"shop" has no language model/) }],
    warnings: [expect.stringContaining('offline')],
  });
});

test.each([
  ['`offline` was named', { model: 'offline' }, {}],
  [
    'there is a key',
    {},
    { settings: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: 'http://127.0.0.1:1' } },
  ],
  ['the command is `dev`', {}, { command: 'dev' }],
])('there is none when %s', async (_name, app, how) => {
  expect((await start(app, how)).problems).toEqual([]);
});

test('a missing key stops `serve`, and `dev` says which to set', async () => {
  const app = { model: 'anthropic/claude-opus-5-5' };
  await expect(start(app)).rejects.toThrow(/needs ANTHROPIC_API_KEY/);
  expect((await start(app, { command: 'dev' })).warnings).toEqual([
    expect.stringMatching(/Set ANTHROPIC_API_KEY/),
  ]);
});
