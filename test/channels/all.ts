import { fileURLToPath } from 'node:url';
import {
  ChatwootStandIn,
  SlackStandIn,
  TelegramStandIn,
  WebhookStandIn,
  WhatsAppStandIn,
} from '@recado/testing';
import { afterAll, afterEach, describe } from 'vitest';
import { useRecado } from '../behaviour/recado.ts';
import { chatwootDriver, chatwootTests } from './chatwoot.ts';
import { eventFeedTests } from './event-feed.ts';
import { fileTests } from './files.ts';
import { identityTests } from './identities.ts';
import { outreachTests } from './outreach.ts';
import { ADMIN_KEY } from './post.ts';
import { rateTests } from './rates.ts';
import { slackDriver, slackTests } from './slack.ts';
import { suiteTests } from './suite.ts';
import { telegramDriver, telegramTests } from './telegram.ts';
import { webhookDriver, webhookTests } from './webhook.ts';
import { whatsAppDriver, whatsAppTests } from './whatsapp.ts';
import { writingFirstTests } from './writing-first.ts';

/** The tests of every channel, on one Recado. */
export async function channels(mode) {
  const standIns = await Promise.all([
    ...[SlackStandIn, ChatwootStandIn, WhatsAppStandIn, WebhookStandIn].map((standIn) => standIn.start()),
    ...[true, false].map((hasWebhook) => TelegramStandIn.start({ hasWebhook })),
  ]);
  const [slack, chatwoot, whatsapp, webhook, telegram, polled] = standIns;
  const receiver = await WebhookStandIn.start();
  afterEach(() => {
    for (const standIn of standIns) standIn.calm();
  });
  afterAll(() => {
    for (const standIn of [...standIns, receiver]) standIn.close();
  });

  const recado = useRecado(mode, {
    config: fileURLToPath(new URL('../fixtures/channels.config.mjs', import.meta.url)),
    processes: [['ingest'], ['agent', 'memory', 'embedding']],
    settings: Object.assign(
      { RECADO_API_KEYS: 'channels-key', RECADO_ADMIN_KEY: ADMIN_KEY, EVENTS_URL: receiver.url },
      ...standIns.map(({ settings }) => settings),
    ),
  });
  // To keep `npm test` quick, these groups run only in `test:servers`.
  const onServers = (name, tests) => mode !== 'embedded' && describe(name, tests);
  onServers('Slack', () => slackTests(recado, slack));
  onServers('Chatwoot', () => chatwootTests(recado, chatwoot));
  describe('WhatsApp', () => whatsAppTests(recado, whatsapp));
  onServers('identities', () => identityTests(recado, whatsapp, telegram));
  describe('writing first', () => writingFirstTests(recado, whatsapp));
  describe('Telegram', () => telegramTests(recado, telegram, polled));
  describe('the webhook', () => webhookTests(recado, webhook));
  const drivers = {
    Slack: slackDriver(slack),
    Chatwoot: chatwootDriver(chatwoot),
    WhatsApp: whatsAppDriver(whatsapp),
    Telegram: telegramDriver(recado, telegram),
    'polled Telegram': telegramDriver(recado, polled),
    webhook: webhookDriver(recado, webhook),
  };
  describe('every channel', () => suiteTests(recado, mode, drivers));
  onServers('files in replies', () => fileTests(recado, drivers, whatsapp));
  onServers('the event feed', () => eventFeedTests(recado, drivers, whatsapp, receiver));
  onServers('over the rate', () => rateTests(recado, drivers));
  onServers('outreach', () => outreachTests(recado, whatsapp, telegram, webhook));
}
