// Ingest, with an agent that ends a turn when the test says so.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLog, DEFAULT_TIMING, Operator, Stack, sql, startService } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { embeddedQueues } from '@recado/platform/work/queues/pglite';
import { SlackStandIn, unique, until } from '@recado/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordNews } from '../src/channels/chatwoot/conversations.ts';
import { ingestService, openChannels } from '../src/index.ts';
import { acceptInput } from '../src/inputs/accept.ts';
import { eraseUser } from '../src/users/generations.ts';

const stack = new Stack();
const apps = { shop: {} };
let slack: SlackStandIn;
let ingest: Awaited<ReturnType<typeof startService>>;
let agent: typeof ingest;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  stack.defer(() => rmSync(folder, { recursive: true }));
  const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
  stack.defer(() => postgres.close());
  slack = await SlackStandIn.start();
  stack.defer(() => slack.close());

  const { SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl } = slack.settings;
  const channels = await openChannels({
    shop: { channels: { slack: { botToken, apiUrl, signingSecret: 's' } } },
  });
  const resources = {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    concurrency: 1,
    timing: { ...DEFAULT_TIMING, sweepMs: 200 },
    log: createLog('silent'),
  };
  const facts = { 'input.accepted': { async atOnce() {} } };
  const idle = { name: 'agent', migrations: {}, async erase() {}, behaviour: () => ({ facts, queries: {} }) };
  agent = await startService(idle, { ...resources, db: postgres.database() });
  stack.defer(agent.stop);
  ingest = await startService(ingestService(apps, channels), { ...resources, db: postgres.database() });
  stack.defer(ingest.stop);
});
afterAll(() => stack.stop());

function newSession() {
  const ids = { app: 'shop', user: unique('user'), session: unique('session') };
  const destination = { channel: 'slack', address: { channel: ids.session } };
  return {
    ids,
    accept: (id, extras = { destination }) =>
      acceptInput(ingest, ids, { kind: 'message', messageId: id, parts: [{ text: id }] }, extras.destination),
    end: (messageId, text = messageId) =>
      agent.store.transaction((tx) =>
        tx.tell('turn.ended', {
          ...ids,
          generation: 0,
          messageId,
          outcome: { status: 'answered', reply: { text } },
        }),
      ),
    posted: () => slack.posted.filter(({ channel }) => channel === ids.session).map(({ text }) => text[0]),
  };
}

const backlogOf = async (service) => (await service.workload()).backlog;
const drained = () =>
  until('all is done', async () => (await backlogOf(agent)) + (await backlogOf(ingest)) === 0);
const rowsIn = async (table) => (await ingest.db.all(sql`select 1 from ${sql.id(table)}`)).length;
const TWO_PARTS = `${'a'.repeat(3_000)} ${'z'.repeat(3_000)}`;

function refuseSecondPart() {
  slack.trouble = (body) =>
    body.includes('zzz') ? { status: 200, body: { ok: false, error: 'is_archived' } } : undefined;
}

test('replies keep the order of their messages, however the outcomes arrive, and a replay sends none again', async () => {
  const session = newSession();
  await session.accept('a');
  await session.accept('for no channel', {});
  for (const id of ['b', 'b', 'c']) await session.accept(id);
  for (const id of ['c', 'b']) {
    await session.end(id);
    await until('it is recorded', async () => (await backlogOf(agent)) === 0);
  }
  await session.end('a');
  await drained();
  expect(session.posted()).toEqual(['a', 'b', 'c']);

  const { count } = await new Operator(ingest.bus).replay({
    receiver: 'ingest',
    session: session.ids.session,
  });
  await drained();
  expect([count, session.posted()]).toEqual([3, ['a', 'b', 'c']]);
});

test('a refusal is a dead letter at once, holds back no later reply, and is retried from the part that failed', async () => {
  const [session, operator] = [newSession(), new Operator(ingest.bus)];
  refuseSecondPart();
  for (const id of ['a', 'b']) await session.accept(id);
  await session.end('a', TWO_PARTS);
  await session.end('b');
  await drained();
  const { deadLetters } = await operator.deadLetters(10);
  expect(deadLetters).toMatchObject([{ type: 'reply.due', error: 'Slack answered is_archived' }]);

  slack.trouble = () => undefined;
  await operator.retry();
  await drained();
  expect(session.posted()).toEqual(['a', 'b', 'z']);
  expect(await rowsIn('ingest_deliveries')).toBe(0);
});

test('erasure and retention leave nothing of what channels stored', async () => {
  const [erased, expiring] = [newSession(), newSession()];
  refuseSecondPart();
  for (const { ids, accept } of [erased, expiring]) {
    await accept('a');
    await recordNews(ingest, { ...ids, account: 1, id: 1 }, { status: 'open', at: 1 });
  }
  await erased.end('a', TWO_PARTS);
  await expiring.end('a');
  await drained();
  const left = () => Promise.all(['ingest_deliveries', 'ingest_conversations'].map(rowsIn));
  expect(await left()).toEqual([1, 2]);

  await eraseUser(ingest, erased.ids);
  expect(await left()).toEqual([0, 1]);

  apps.shop.retentionDays = 1e-9;
  const replies = sql`select 1 from ingest_outbox where type = 'reply.due' and session = ${expiring.ids.session}`;
  await until('all has expired', async () => (await left())[1] === 0 && !(await ingest.db.first(replies)));
});
