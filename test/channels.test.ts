import { fileURLToPath } from 'node:url';
import { ChatwootStandIn, SlackStandIn, WebhookStandIn } from '@recado/testing';
import { afterAll, afterEach, describe } from 'vitest';
import { useRecado } from './behaviour/recado.ts';
import { chatwootTests } from './channels/chatwoot.ts';
import { slackTests } from './channels/slack.ts';
import { webhookTests } from './channels/webhook.ts';

const [slack, chatwoot, webhook] = await Promise.all(
  [SlackStandIn, ChatwootStandIn, WebhookStandIn].map((standIn) => standIn.start()),
);
afterEach(() => {
  for (const standIn of [slack, chatwoot, webhook]) standIn.trouble = () => undefined;
});
afterAll(() => {
  for (const standIn of [slack, chatwoot, webhook]) standIn.close();
});

// CI also runs these with TEST_MODE="real servers".
describe.each([process.env.TEST_MODE ?? 'embedded'])('%s', (mode) => {
  const recado = useRecado(mode, {
    config: fileURLToPath(new URL('./fixtures/channels.config.mjs', import.meta.url)),
    processes: [['ingest'], ['agent', 'memory', 'embedding']],
    settings: {
      ...slack.settings,
      ...chatwoot.settings,
      ...webhook.settings,
      RECADO_API_KEYS: 'key',
    },
  });
  describe('Slack', () => slackTests(recado, slack));
  describe('Chatwoot', () => chatwootTests(recado, chatwoot));
  describe('the webhook', () => webhookTests(recado, webhook));
});
