// What users wrote against release 0.2.0 runs against the present code.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ChatwootStandIn, Deployment, SlackStandIn, WebhookStandIn } from '@recado/testing';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { V0_2 } from './releases.ts';
import { newSession } from './upgrade.ts';

const RELEASE = V0_2.folder;

const channels = await Promise.all(
  [SlackStandIn, ChatwootStandIn, WebhookStandIn].map((kind) => kind.start()),
);
afterAll(() => {
  for (const channel of channels) channel.close();
});

const settings = Object.assign({}, ...channels.map((channel) => channel.settings));

/** With no Socket Mode, and no message for a channel, nothing is contacted. */
async function start(example) {
  const deployment = await Deployment.start('embedded', {
    config: join(RELEASE, 'examples', example, 'recado.config.ts'),
    settings: { ...settings, GEMINI_API_KEY: '', SLACK_APP_TOKEN: '' },
  });
  onTestFinished(() => deployment.stop());
  return deployment;
}

// The examples for WhatsApp and Telegram are left out, since they cannot be pointed at a stand-in.
test.each([
  ['slack', 'helper'],
  ['chatwoot', 'support'],
  ['webhook', 'sms'],
  ['web', 'bakery'],
])("the release's %s example starts", async (example, app) => {
  expect(await (await start(example)).api.get('/list-apps')).toEqual([app]);
});

test("the release's shop answers from its tool", async () => {
  const { api } = await start('shop');
  expect((await api.say(newSession().path, 'me mostre tênis nike')).reply.text).toContain('Nike');
});

test("the release's hotel refunds after an approval", async () => {
  const { api } = await start('hotel');
  const { waitingFor } = await api.say('/v1/apps/hotel/users/ana/sessions/stay', 'Please refund 120');
  const approval = `/v1/apps/hotel/approvals/${waitingFor[0].id}?wait=60`;
  expect((await api.request('POST', approval, { approved: true })).body.reply.text).toContain('120');
});

test("the release's client and commands work with the release's starter config", async () => {
  const { api } = await start('starter');
  const run = async (...args) => {
    const options = { cwd: RELEASE, env: { PATH: process.env.PATH, RECADO_URL: api.url } };
    return (await promisify(execFile)(args[0], args.slice(1), options)).stdout;
  };
  const command = (...args) => run(process.execPath, 'dist/recado.js', ...args);

  expect(await run('node_modules/.bin/jiti', 'examples/starter/client.ts')).toMatch(
    /Calling order_status\nanswered .*arrives on Friday/s,
  );
  await api.settled();
  expect(JSON.parse(await command('export', '--app', 'assistant', '--user', 'ana')).sessions).toHaveLength(1);
  expect(await command('replay', 'agent', '--all')).toContain('Replayed 2 facts');
  expect(await command('dead-letters')).toContain('no dead letters');
});
