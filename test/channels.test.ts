import { fileURLToPath } from 'node:url';
import {
  ChatwootStandIn,
  SlackStandIn,
  TelegramStandIn,
  WebhookStandIn,
  WhatsAppStandIn,
} from '@recado/testing';
import { afterAll, afterEach, describe } from 'vitest';
import { SHORT_LEASE, useRecado } from './behaviour/recado.ts';
import { chatwootAdapter, chatwootTests } from './channels/chatwoot.ts';
import { ADMIN_KEY } from './channels/post.ts';
import { slackAdapter, slackTests } from './channels/slack.ts';
import { channelSuite } from './channels/suite.ts';
import { telegramAdapter, telegramTests } from './channels/telegram.ts';
import { webhookAdapter, webhookTests } from './channels/webhook.ts';
import { whatsAppAdapter, whatsAppTests } from './channels/whatsapp.ts';

const standIns = await Promise.all([
  ...[SlackStandIn, ChatwootStandIn, WhatsAppStandIn, WebhookStandIn].map((standIn) => standIn.start()),
  ...[true, false].map((hasWebhook) => TelegramStandIn.start({ hasWebhook })),
]);
const [slack, chatwoot, whatsapp, webhook, telegram, polled] = standIns;
afterEach(() => {
  for (const standIn of standIns) standIn.calm();
});
afterAll(() => {
  for (const standIn of standIns) standIn.close();
});

// CI also runs these with TEST_MODE="real servers".
describe.each([process.env.TEST_MODE ?? 'embedded'])('%s', (mode) => {
  const recado = useRecado(mode, {
    config: fileURLToPath(new URL('./fixtures/channels.config.mjs', import.meta.url)),
    processes: [['ingest'], ['agent', 'memory', 'embedding']],
    timing: SHORT_LEASE,
    settings: Object.assign(
      { RECADO_API_KEYS: 'key', RECADO_ADMIN_KEY: ADMIN_KEY },
      ...standIns.map(({ settings }) => settings),
    ),
  });
  describe('Slack', () => slackTests(recado, slack));
  describe('Chatwoot', () => chatwootTests(recado, chatwoot));
  describe('WhatsApp', () => whatsAppTests(recado, whatsapp));
  describe('Telegram', () => telegramTests(recado, telegram, polled));
  describe('the webhook', () => webhookTests(recado, webhook));
  describe('every channel', () =>
    channelSuite(recado, {
      Slack: slackAdapter(recado, slack),
      Chatwoot: chatwootAdapter(recado, chatwoot),
      WhatsApp: whatsAppAdapter(recado, whatsapp),
      Telegram: telegramAdapter(recado, telegram),
      'polled Telegram': telegramAdapter(recado, polled),
      webhook: webhookAdapter(recado, webhook),
    }));
});
