// The event feed in an ingest that has one slot, with an agent that publishes what the test says.
import { Apps, createLog, DEFAULT_TIMING, Operator, Stack, sql, startService } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { prune } from '@recado/platform/work/prune';
import { embeddedQueues } from '@recado/platform/work/queues/pglite';
import { unique, until, WebhookStandIn } from '@recado/testing';
import { DAY_MS } from '@recado/text';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { readCursor, writeCursor } from '../src/events/index.ts';
import { createApi, ingestService, OpenChannels, openReceiver } from '../src/index.ts';
import { acceptInput } from '../src/inputs/accept.ts';
import { eraseUser } from '../src/users/erase.ts';
import { deleteSession } from '../src/users/sessions.ts';

const stack = new Stack();
let receiver: WebhookStandIn;
let webhook: WebhookStandIn;
let ingest: Awaited<ReturnType<typeof startService>>;
let agent: typeof ingest;
let startIdle: (name: string) => Promise<typeof ingest>;
let api: Awaited<ReturnType<typeof createApi>>;

const endpointOf = ({ settings }) => ({ url: settings.WEBHOOK_URL, secret: settings.WEBHOOK_SECRET });

beforeAll(async () => {
  const postgres = await EmbeddedPostgres.inMemory();
  stack.defer(() => postgres.close());
  [receiver, webhook] = await Promise.all([WebhookStandIn.start(), WebhookStandIn.start()]);
  for (const standIn of [receiver, webhook]) stack.defer(() => standIn.close());
  const apps = new Apps({
    shop: { events: endpointOf(receiver), channels: { webhook: endpointOf(webhook) } },
    picky: { events: { ...endpointOf(receiver), types: ['handoff.ended'] } },
    brief: { retentionDays: 1 },
    quiet: {},
    large: {},
  });
  const resources = {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    apps,
    concurrency: 1,
    timing: { ...DEFAULT_TIMING, sweepMs: 200, retryMs: 50 },
    log: createLog('silent'),
  };
  const facts = { 'input.accepted': { atOnce: async () => {} } };
  const queries = { 'session.delete': async () => ({ doneSeq: 5 }) };
  startIdle = (name) =>
    startService(
      { name, migrations: {}, tables: [], behaviour: () => ({ facts, queries }) },
      { ...resources, db: postgres.database() },
    );
  agent = await startIdle('agent');
  stack.defer(agent.stop);
  const channels = new OpenChannels();
  await apps.follow((app, settings) => channels.update(app, settings));
  ingest = await startService(ingestService(apps, channels), { ...resources, db: postgres.database() });
  stack.defer(ingest.stop);
  api = await createApi(ingest, {
    ...{ channels, limits: { maxBacklog: 1_000 } },
    ...{ keys: { general: ['key'], byApp: new Map() }, checks: {} },
  });
  stack.defer(() => api.close());
});
afterEach(() => receiver.calm());
afterAll(() => stack.stop());

const request = (method, url) => api.inject({ method, url, headers: { authorization: 'Bearer key' } });
const ask = (app, query = {}) => request('GET', `/v1/apps/${app}/events?${new URLSearchParams(query)}`);
const read = async (app, query) => (await ask(app, query)).json();
const backlogOf = async (service) => (await service.workload()).backlog;
const received = () => until('ingest has the facts', async () => (await backlogOf(agent)) === 0);
const drained = () =>
  until('all is done', async () => (await backlogOf(agent)) + (await backlogOf(ingest)) === 0);
const replay = ({ ids }) => new Operator(ingest.bus).replay({ receiver: 'ingest', session: ids.session });
const typesOf = (events) => events.map(({ type }) => type);
const makeOlder = (app, days) =>
  ingest.db.run(
    sql`update ingest_events set recorded_at = recorded_at - ${days * DAY_MS} where app = ${app}`,
  );

function newSession(app = 'shop') {
  const ids = { app, user: unique('user'), session: unique('session') };
  const publish = (fact, data) =>
    agent.store.transaction((tx) => tx.publish(fact, { ...ids, generation: 0, ...data }));
  const isOwn = ({ data }) => data.userId === ids.user;
  return {
    ids,
    publish,
    async turn(messageId, text = messageId, address = undefined) {
      await acceptInput(ingest, ids, { kind: 'message', messageId, parts: [{ text: 'oi' }] }, address);
      await publish('turn.ended', { messageId, outcome: { status: 'answered', reply: { text } } });
    },
    inFeed: async () => (await read(app, { limit: 1_000 })).events.filter(isOwn),
    postedTo: (standIn) => standIn.received.filter(isOwn),
  };
}

const handoffFrom = (firstSeq, since = Date.now()) => ({
  firstSeq,
  since,
  quietSince: since,
  reason: 'upset',
});
const endOf = (was) => ({ seq: was.firstSeq + 1, ended: 'closed', at: was.since + 1, was });

test('an event is read as it is posted, with the data that the webhook has, and a replay adds none', async () => {
  const session = newSession();
  await session.turn('m1', 'a\0b \ud800 😀', { channel: 'webhook', address: {} });
  await drained();
  await session.publish('session.ended', { lastEventId: 'e1', at: Date.now() });
  await drained();
  await replay(session);
  await drained();

  const events = await session.inFeed();
  expect(typesOf(events)).toEqual(['message.ended', 'delivery.changed', 'session.finished']);
  expect(session.postedTo(receiver)).toEqual(events);
  expect(events[0].data).toEqual(session.postedTo(webhook)[0].data);
  expect(events[0].data.reply).toEqual({ text: 'a\0b \ud800 😀' });
  expect(events[1].data).toMatchObject({ messageId: 'm1', channel: 'webhook', status: 'sent' });
});

test('each hand-off has one start and one end, in whatever order its facts come, and `types` filters only the posts', async () => {
  const session = newSession('picky');
  const [first, second] = [handoffFrom(1), handoffFrom(3)];
  // A rebuilt agent gives the same hand-off another time.
  const rebuilt = { seq: 1, handoff: handoffFrom(1, first.since - 5) };
  for (const change of [
    endOf(second),
    endOf(first),
    { seq: 3, handoff: second },
    { seq: 1, handoff: first },
    rebuilt,
  ]) {
    await session.publish('handoff.changed', change);
    await received();
  }
  await replay(session);
  await drained();

  const events = await session.inFeed();
  expect(typesOf(events)).toEqual(['handoff.started', 'handoff.ended', 'handoff.started', 'handoff.ended']);
  expect(events[3].data).toMatchObject({ since: events[2].timestamp, reason: 'upset', why: 'closed' });
  expect(session.postedTo(receiver)).toEqual([events[1], events[3]]);
});

test('requests that opt one user out make one event', async () => {
  const session = newSession();
  const path = `/v1/apps/shop/users/${session.ids.user}/opt-out`;
  await Promise.all([request('PUT', path), request('PUT', path)]);
  expect(await session.inFeed()).toMatchObject([{ type: 'user.opted_out', data: { via: 'api' } }]);
  for (const method of ['DELETE', 'PUT']) await request(method, path);
  expect(await session.inFeed()).toHaveLength(2);
  await drained();
});

test('a receiver that hangs on more posts than may be under way holds back no reply, and then gets each once', async () => {
  let [underWay, isHanging] = [0, true];
  receiver.trouble = async () => void (++underWay && (await until('it is let go', () => !isHanging)));
  const crowd = Array.from({ length: 36 }, () => newSession());
  await Promise.all(crowd.map(({ turn }) => turn('m')));
  await until('the posts hang', () => underWay >= 32);

  const customer = newSession();
  await customer.turn('m', 'Hello', { channel: 'webhook', address: {} });
  await until('the reply is sent', () => customer.postedTo(webhook).length === 1);
  expect(underWay).toBe(32);

  isHanging = false;
  await drained();
  expect(crowd.map(({ postedTo }) => postedTo(receiver).length)).toEqual(crowd.map(() => 1));
});

test('a receiver that is away is a problem, and then gets what waited, but nothing that was deleted meanwhile', async () => {
  const tried = new Set();
  receiver.trouble = (body) => tried.add(JSON.parse(body).id) && { status: 503 };
  const [kept, erased, deleted] = [newSession(), newSession(), newSession()];
  for (const id of ['a', 'b']) {
    for (const { turn } of [kept, erased, deleted]) await turn(id);
    await received();
  }
  await expect
    .poll(async () => (await ingest.workload()).problems, { timeout: 30_000 })
    .toMatchObject([{ kind: 'channel', detail: 'The events of shop: The receiver answered 503' }]);
  await until('the first was tried', async () => tried.has((await kept.inFeed())[0].id));
  await eraseUser(ingest, erased.ids);
  await deleteSession(ingest, deleted.ids);
  receiver.calm();
  await drained();

  expect(kept.postedTo(receiver)).toEqual(await kept.inFeed());
  expect(kept.postedTo(receiver).map(({ data }) => data.messageId)).toEqual(['a', 'b']);
  expect([deleted.postedTo(receiver), await deleted.inFeed()]).toEqual([[], []]);
  expect(erased.postedTo(receiver)).toEqual(await erased.inFeed());
  expect(await erased.inFeed()).toMatchObject([{ type: 'user.erased', data: { userId: erased.ids.user } }]);
  expect((await ingest.workload()).problems).toEqual([]);
});

test("a refused event is a dead letter that holds none of the receiver's words, and blocks no later one", async () => {
  const session = newSession();
  receiver.trouble = (body) => (body.includes('4711') ? { status: 422, body: { error: body } } : undefined);
  await session.turn('refused', 'PIN 4711');
  await drained();
  await session.turn('taken');
  await drained();
  const deadLetters = await ingest.bus.ask('ingest.listDeadLetters', { limit: 10 });
  expect(deadLetters).toMatchObject([{ type: 'event.due', error: 'The receiver answered 422' }]);

  receiver.calm();
  await ingest.bus.ask('ingest.retryDeadLetters', {});
  await drained();
  expect(session.postedTo(receiver)).toEqual((await session.inFeed()).toReversed());
});

test("a deleted session's hand-off does not come back by a fact that was on its way, and its next one is told", async () => {
  const session = newSession('picky');
  await deleteSession(ingest, session.ids);
  await session.publish('handoff.changed', { seq: 5, handoff: handoffFrom(5) });
  await drained();
  expect(await session.inFeed()).toEqual([]);
  await session.publish('handoff.changed', { seq: 6, handoff: handoffFrom(6) });
  await drained();
  expect(typesOf(await session.inFeed())).toEqual(['handoff.started']);
});

test('a reader waits for the next event, and goes on over those that were erased', async () => {
  const [first, erased, last] = [newSession('quiet'), newSession('quiet'), newSession('quiet')];
  const waiting = read('quiet', { after: (await read('quiet')).next, wait: 60, limit: 1 });
  for (const { turn } of [first, erased, last]) await turn('m').then(received);
  const page = await waiting;
  expect(page.events).toMatchObject([{ data: { userId: first.ids.user } }]);

  await read('quiet');
  for (const { ids } of [first, erased]) await eraseUser(ingest, ids);
  const { events, next } = await read('quiet', { after: page.next });
  expect(typesOf(events)).toEqual(['message.ended', 'user.erased', 'user.erased']);
  expect((await read('quiet', { after: next, wait: 0.3 })).events).toEqual([]);
});

test("after a week events go, an erased user's id with them, and a cursor from before is refused", async () => {
  await makeOlder('quiet', 8);
  const { next: after } = await read('quiet', { limit: 1 });
  expect((await read('quiet', { after })).events).toHaveLength(2);

  await prune(ingest, 0);
  const refusal = await ask('quiet', { after, wait: 60 });
  expect([refusal.statusCode, refusal.json().type]).toEqual([410, expect.stringMatching(/cursor-too-old$/)]);
  expect(await ingest.db.all(sql`select 1 from ingest_events where app = 'quiet'`)).toEqual([]);
});

test('retention shortens that, and a replay brings back no event that has expired', async () => {
  const session = newSession('brief');
  await session.turn('m');
  await drained();
  const { next } = await read('brief');
  await makeOlder('brief', 2);
  await until('it has expired', async () => (await session.inFeed()).length === 0);
  await session.publish('handoff.changed', { seq: 2, handoff: handoffFrom(2, Date.now() - 2 * DAY_MS) });
  await drained();
  expect((await read('brief', { after: next })).events).toEqual([]);

  const stale = writeCursor('brief', { ...readCursor('brief', next), unreadSince: Date.now() - 2 * DAY_MS });
  expect((await ask('brief', { after: stale })).statusCode).toBe(410);
});

test('a page of large replies ends early', async () => {
  const session = newSession('large');
  for (const id of ['a', 'b', 'c']) await session.turn(id, '語'.repeat(800_000)).then(received);
  const { events, next } = await read('large');
  expect([events.length, (await read('large', { after: next })).events.length]).toEqual([2, 1]);
});

test('a wrong request or setting is refused by name', async () => {
  const { next: ofAnother } = await read('quiet');
  for (const [query, named] of [
    [{ after: 'abc' }, 'after'],
    [{ after: ofAnother }, "this app's"],
    [{ wait: 301 }, 'wait'],
    [{ limit: 0 }, 'limit'],
  ])
    expect(await read('shop', query)).toMatchObject({ status: 400, detail: expect.stringContaining(named) });
  expect(await read('nope')).toMatchObject({ status: 404 });
  await expect(openReceiver({ url: 'ftp://x', secret: undefined })).rejects.toThrow(
    /^events\.url must be .*; events\.secret is not set/,
  );
});

test('nothing waits for a reports service that has never run, and once it does, a budget is told of once', async () => {
  expect(await ingest.db.all(sql`select 1 from ingest_catch_ups where sender = 'reports'`)).toEqual([]);
  const reports = await startIdle('reports');
  stack.defer(reports.stop);
  const reached = { app: 'shop', month: '2026-12', spent: 200.5, monthly: 200 };
  const raised = { ...reached, spent: 300, monthly: 300 };
  for (const data of [reached, { ...reached, spent: 201 }, raised]) {
    await reports.store.transaction((tx) => tx.publish('budget.reached', data));
    await until('ingest has it', async () => (await backlogOf(reports)) === 0);
  }
  await until('both are posted', () => receiver.received.at(-1).data.monthly === 300);

  const ofBudgets = (events) => events.filter(({ type }) => type === 'budget.reached');
  const events = ofBudgets((await read('shop', { limit: 1_000 })).events);
  expect(events.map(({ data }) => data)).toEqual([reached, raised]);
  expect(ofBudgets(receiver.received)).toEqual(events);
});
