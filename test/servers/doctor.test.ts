import { fileURLToPath } from 'node:url';
import { asSuperuser, natsServer, provision, redisServer } from '@recado/infra';
import {
  ChatwootStandIn,
  GeminiStandIn,
  SlackStandIn,
  sharedServers,
  TelegramStandIn,
  unique,
  WebhookStandIn,
  WhatsAppStandIn,
} from '@recado/testing';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { callsOnce } from '../behaviour/recado.ts';
import { diagnosis, printedBy, useScratch } from './scratch.ts';

const servers = sharedServers();
const keep = useScratch();
const standIns = await keep(
  Promise.all([
    ...[GeminiStandIn, SlackStandIn, ChatwootStandIn, WhatsAppStandIn, WebhookStandIn].map((standIn) =>
      standIn.start(),
    ),
    ...[true, false].map((hasWebhook) => TelegramStandIn.start({ hasWebhook })),
  ]),
);
standIns[0].script = callsOnce('order_status', { order: '1001' });
const [nats, redis] = await keep(
  Promise.all([natsServer, redisServer].map((start) => start(servers.programs))),
);
const databases = await provision(servers, unique('test'));
const WELL = {
  RECADO_CONFIG: fileURLToPath(new URL('../fixtures/channels.config.mjs', import.meta.url)),
  ...Object.assign({}, ...standIns.map(({ settings }) => settings)),
  EVENTS_URL: standIns[4].url,
  ...databases,
  NATS_URL: `nats://127.0.0.1:${nats.port}`,
  REDIS_URL: `redis://127.0.0.1:${redis.port}`,
};

async function linesWith(settings) {
  const { code, text } = await printedBy(['doctor'], { ...WELL, ...settings });
  return { code, text, lines: text.trimEnd().split('\n') };
}

test('when all is well, each server, model and channel has its line, and no user is sent anything', async () => {
  const { code, lines } = await linesWith({});
  expect(lines.filter((line) => !line.startsWith('ok'))).toEqual([]);
  expect([code, lines.length]).toEqual([0, 7 + 4 + 11]);
  expect([standIns[0].asked.length, standIns[1].posted]).toEqual([6, []]);
});

test('each fault gets a line that says what to change, and shows no secret', async () => {
  const closed = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const withPassword = (url) => Object.assign(new URL(url), { password: 'wrong-secret' }).href;
  const { code, text, lines } = await linesWith({
    INGEST_DATABASE_URL: withPassword(databases.INGEST_DATABASE_URL),
    MEMORY_DATABASE_URL: withPassword(databases.MEMORY_DATABASE_URL),
    EMBEDDING_DATABASE_URL: `${databases.AGENT_DATABASE_URL}?application_name=vectors`,
    NATS_URL: '',
    REDIS_URL: `redis://:wrong-secret@${closed}`,
    GEMINI_API_KEY: 'wrong-secret',
    SLACK_APP_TOKEN: 'xapp-wrong-secret',
    CHATWOOT_BOT_TOKEN: 'wrong-secret',
    WHATSAPP_ACCESS_TOKEN: 'wrong-secret',
    TELEGRAM_API_URL: `http://${closed}`,
    TELEGRAM_BOT_TOKEN: '42:wrong-secret',
    WEBHOOK_URL: `http://${closed}/`,
  });

  expect(lines).toEqual(
    [
      /^FIX +INGEST_DATABASE_URL: .*Correct the user and the password/,
      /^ok +AGENT_DATABASE_URL/,
      /^FIX +MEMORY_DATABASE_URL: .*Correct the user and the password/,
      /^FIX +EMBEDDING_DATABASE_URL: .*create extension vector/,
      /^ok +REPORTS_DATABASE_URL/,
      /^FIX +NATS_URL: Set it, or unset REDIS_URL/,
      /^FIX +REDIS_URL: .*Start the server/,
      /^FIX +apps.shop.model: .*Check the key/,
      /^FIX +apps.clinica.model: /,
      /^FIX +apps.other.model: /,
      /^FIX +embedding: .*Check the key/,
      /^ok +apps.shop.channels.slack/,
      /^FIX +apps.shop.channels.chatwoot: .*Correct the token/,
      /^FIX +apps.shop.channels.whatsapp: .*Correct the token/,
      /^FIX +apps.shop.channels.telegram: .*Start the server/,
      /^FIX +apps.shop.channels.webhook: .*Start the server/,
      /^FIX +apps.clinica.channels.whatsapp: /,
      /^FIX +apps.other.channels.slack: .*Correct the token/,
      /^FIX +apps.other.channels.chatwoot: /,
      /^FIX +apps.other.channels.whatsapp: /,
      /^FIX +apps.other.channels.telegram: .*Correct the token/,
      /^ok +apps.shop.events$/,
    ].map((line) => expect.stringMatching(line)),
  );
  expect([code, text.includes('wrong-secret')]).toEqual([1, false]);
});

test('an old pgvector and a read-only database are named', async () => {
  const { EMBEDDING_DATABASE_URL: DATABASE_URL } = await provision(
    { postgres: servers.postgres },
    unique('test'),
  );
  const name = new URL(DATABASE_URL).username;
  await asSuperuser(servers.postgres, name, [
    `update pg_extension set extversion = '0.7.4' where extname = 'vector'`,
  ]);
  expect(await diagnosis('DATABASE_URL', { DATABASE_URL })).toMatch(/pgvector is 0\.7\.4.*alter extension/);

  await asSuperuser(servers.postgres, name, [
    `alter database ${name} set default_transaction_read_only = on`,
  ]);
  expect(await diagnosis('DATABASE_URL', { DATABASE_URL })).toMatch(/read-only.*primary/);
});
