import { replyLane, sessionKey, userKey } from '@recado/contracts';
import { Apps, Operator, Stack, sql, type startService } from '@recado/platform';
import { SlackStandIn, TelegramStandIn, unique, until } from '@recado/testing';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { recordContact } from '../src/channels/contacts.ts';
import { recordUpdate } from '../src/channels/help-desk/conversations.ts';
import { acceptIncoming } from '../src/channels/inbound/accept.ts';
import { withContext } from '../src/channels/inbound/context.ts';
import { recordArrival } from '../src/channels/outbound/bounces.ts';
import { saveSend } from '../src/channels/outbound/sends.ts';
import { acceptInput } from '../src/inputs/accept.ts';
import { pendingInputs } from '../src/inputs/bodies.ts';
import { cancel } from '../src/inputs/controls.ts';
import { readMessage } from '../src/inputs/messages.ts';
import { eraseUser } from '../src/users/erase.ts';
import { deleteSession } from '../src/users/sessions.ts';
import { startIngestAlone } from './ingest-alone.ts';
import { openChannels } from './open-channels.ts';

const stack = new Stack();
const apps = new Apps({ shop: {} });
/** The inputs that have reached the agent. */
const inputs = [];
let slack: SlackStandIn;
let ingest: Awaited<ReturnType<typeof startService>>;
let agent: typeof ingest;

beforeAll(async () => {
  slack = await SlackStandIn.start();
  stack.defer(() => slack.close());

  const { SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl } = slack.settings;
  const channels = await openChannels({ slack: { botToken, apiUrl, signingSecret: 's' } });
  ({ agent, ingest } = await startIngestAlone(stack, apps, channels, inputs));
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
        tx.publish('turn.ended', {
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

test('a status that is stored at the same moment as its send is not lost', async () => {
  const { ids, accept, end } = newSession();
  const { inBatch } = ingest.store;
  let reported: Promise<void> | undefined;
  onTestFinished(() => slack.calm());
  slack.trouble = async () => {
    const { id } = await ingest.db.one<{ id: string }>(
      sql`select id from ingest_inbox where lane = ${replyLane(ids)}`,
    );
    const send = { reply: { ...ids, id, generation: 0, messageId: 'a', address: {} }, requestIndex: 0 };
    const spy = vi.spyOn(ingest.store, 'inBatch').mockImplementationOnce((key, commit) => {
      spy.mockRestore();
      reported = recordArrival(ingest, send, 'read');
      return inBatch(key, commit);
    });
  };
  await accept('a');
  await end('a');
  await drained();
  await reported;
  expect((await readMessage(ingest.db, ids, 'a')).delivery).toEqual({ status: 'read' });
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

test('the agent is told to wait for a message whose file is away, which in the end goes without it', async () => {
  const { ids } = newSession();
  const { url_private_download: source } = slack.share(
    { bytes: Buffer.from('x'), type: 'image/png' },
    'a.png',
  );
  slack.fileTrouble = () => ({ status: 503 });
  const destination = { channel: 'slack', address: { channel: 'D1' } };
  await acceptIncoming(ingest, {
    ids,
    id: 'a',
    text: 'see',
    attachments: [{ name: 'a.png', source }],
    destination,
  });
  const gap = { receiver: 'agent', owner: userKey(ids), lane: sessionKey(ids), fromSeq: 1, beforeSeq: 2 };
  expect(await agent.bus.ask('facts.resend', gap)).toBe(1);

  const arrived = await until('its patience has run out', async () => {
    await ingest.db.run(
      sql`update ingest_inbox set away_since = 1 where type = 'fetch.due' and away_since is not null`,
    );
    return inputs.find(({ session }) => session === ids.session);
  });
  expect(arrived).toMatchObject({
    seq: 1,
    parts: [{ text: expect.stringContaining('could not be fetched') }, { text: 'see' }],
  });
  expect((await ingest.workload()).problems).toMatchObject([
    { kind: 'channel', detail: expect.stringContaining('503') },
  ]);
});

test('a message whose file is away is pending in its place, and once only when the file has come', async () => {
  const { ids, accept } = newSession();
  const { url_private_download: source } = slack.share(
    { bytes: Buffer.from('x'), type: 'image/png' },
    'b.png',
  );
  async function pending() {
    const found = [];
    for await (const { messageId, parts } of pendingInputs(ingest.db, ids, 100))
      found.push([messageId, parts.at(-1).text, parts.some((part) => part.inlineData)]);
    return found;
  }
  slack.fileTrouble = () => ({ status: 503 });
  const destination = { channel: 'slack', address: { channel: 'D1' } };
  const attachments = [{ name: 'b.png', source }];
  for (const id of ['a', 'b']) await acceptIncoming(ingest, { ids, id, text: id, attachments, destination });
  await accept('c', {});
  expect(await pending()).toEqual([
    ['a', 'a', false],
    ['b', 'b', false],
    ['c', 'c', false],
  ]);

  slack.fileTrouble = () => undefined;
  await drained();
  expect(await pending()).toEqual([
    ['a', 'a', true],
    ['b', 'b', true],
    ['c', 'c', false],
  ]);
});

test('of two copies one polls Telegram, and the other when that has stopped', async () => {
  const telegram = await TelegramStandIn.start({ hasWebhook: false });
  const config = { botToken: telegram.settings.TELEGRAM_BOT_TOKEN, apiUrl: telegram.url };
  const channels = await openChannels({ telegram: config });
  const start = () =>
    channels
      .get('shop')
      .get('telegram')
      .listen({ ...ingest, channels });
  const chat = telegram.newChat();
  async function write(text) {
    telegram.queue(telegram.message(chat, { text }));
    await until('it is confirmed', () => telegram.queued.length === 0);
  }

  const stopFirst = start();
  await write('one');
  const stopSecond = start();
  onTestFinished(() => stopSecond().then(() => telegram.close()));
  await write('two');
  const { conflicts } = telegram;
  await stopFirst();
  await write('three');
  await drained();
  const texts = inputs.filter(({ user }) => user === `telegram:${chat.id}`).map(({ parts }) => parts[0].text);
  expect([conflicts, texts.sort()]).toEqual([0, ['one', 'three', 'two']]);
});

/** A thread in which one member has written 23 messages at once, and has reached the rate. */
async function floodedThread() {
  const place = { group: unique('C'), chat: unique('thread'), address: { channel: 'C1' } };
  const ids = { app: 'shop', user: `slack:${place.group}`, session: `slack:${place.chat}` };
  const write = (member, id) =>
    withContext(ingest, { app: 'shop', name: 'slack', definition: {} }, (recado) =>
      recado.accept({ ...place, id, text: id, from: { id: member } }).then(Boolean),
    );
  const [session, texts] = [sessionKey(ids), Array.from({ length: 23 }, (_, at) => `n${at}`)];
  await Promise.all(texts.map((text) => write('flooder', text)));
  const isOurs = sql`session = ${session}`;
  return {
    ids,
    texts,
    write,
    isOurs,
    held: async () => (await ingest.db.all(sql`select 1 from ingest_held where ${isOurs}`)).length,
    given: () =>
      inputs
        .filter((input) => input.session === ids.session)
        .sort((a, b) => a.seq - b.seq)
        .map(({ messageId }) => messageId),
    async letTimePass() {
      await ingest.db.run(sql`update ingest_messages set received_at = 1 where ${isOurs}`);
      const lanes = await ingest.db.all(sql`select id from ingest_lanes where owner = ${userKey(ids)}`);
      await ingest.store.transaction((tx) =>
        ingest.store.wake(
          tx,
          lanes.map(({ id }) => id),
        ),
      );
      await drained();
    },
  };
}

test('a sender over the rate holds back nobody else in the thread, and keeps their own order', async () => {
  const { texts, write, given, letTimePass } = await floodedThread();
  await write('other', 'hello');
  expect(await write('flooder', texts.at(-1))).toBe(false);
  await letTimePass();
  expect(given().filter((id) => id !== 'hello')).toEqual(texts);
  expect(given().indexOf('hello')).toBeLessThan(23);
});

test.each([
  ['a cancel', (ids) => cancel(ingest, ids)],
  ['an erasure', (ids) => eraseUser(ingest, ids)],
])('held messages are exported, and %s drops them', async (_name, drop) => {
  const { ids, held, given, letTimePass } = await floodedThread();
  const user = { app: ids.app, user: ids.user, generation: 0 };
  const { table, pages } = (await agent.bus.ask('ingest.listExport', user)).find(({ as }) => as === 'held');
  expect((await agent.bus.ask('ingest.readExport', { ...user, table, keys: pages[0] })).at(-1)).toMatchObject(
    {
      sessionId: ids.session,
      parts: [{ text: '[From flooder]\n' }, { text: 'n22' }],
    },
  );
  await drop(ids);
  expect(await held()).toBe(0);
  await letTimePass();
  expect(given()).not.toContain('n22');
});

test('a sender at the hourly rate is a problem, and so is a message that is dropped at the limit', async () => {
  const { ids, write, isOurs, letTimePass } = await floodedThread();
  const problemAbout = (text) =>
    until(text, async () => (await ingest.workload()).problems.find(({ detail }) => detail.includes(text)));
  await ingest.db.run(sql`
    insert into ingest_messages (key, owner, session, seq, body_hash, sender, received_at)
    select concat('copy', n), owner, session, -n, body_hash, sender, received_at
    from ingest_messages, generate_series(1, 200) as n where ${isOurs} and seq = 1`);
  await ingest.db.run(sql`
    insert into ingest_held select concat('copy', n), owner, session, sender, place + n, message, held_at
    from (select * from ingest_held where ${isOurs} limit 1) as one, generate_series(1, 2000) as n`);

  expect([await write('flooder', 'more'), await write('other', 'hello')]).toEqual([false, true]);
  expect(await problemAbout('the slack channel of the app "shop", messages were dropped')).toMatchObject({
    kind: 'channel',
  });
  await problemAbout('slowed to 200 messages an hour');
  await cancel(ingest, ids);
  await letTimePass();
});

test('erasure and retention leave nothing of what channels stored', async () => {
  const [erased, expiring] = [newSession(), newSession()];
  refuseSecondPart();
  for (const { ids, accept } of [erased, expiring]) {
    await accept('a');
    await recordUpdate(
      ingest,
      { ...ids, channel: 'chatwoot', chat: 'chatwoot:1:1', id: 1 },
      { status: 'open', at: 1 },
    );
    await recordContact(ingest.db, { name: 'whatsapp' }, ids, { id: ids.user }, { writtenAt: 1, heardAt: 1 });
    await saveSend(ingest, {
      reply: { ...ids, generation: 0, id: ids.user, messageId: 'a' },
      requestIndex: 0,
      sentAt: Date.now(),
    });
  }
  await erased.end('a', TWO_PARTS);
  await expiring.end('a');
  await drained();
  const left = () =>
    Promise.all(
      ['deliveries', 'conversations', 'identities', 'sends'].map((table) => rowsIn(`ingest_${table}`)),
    );
  expect(await left()).toEqual([1, 2, 2, 2]);

  await eraseUser(ingest, erased.ids);
  expect(await left()).toEqual([0, 1, 1, 1]);

  apps.get('shop').retentionDays = 1e-9;
  const replies = sql`select 1 from ingest_outbox where type = 'reply.due' and session = ${expiring.ids.session}`;
  await until(
    'all has expired',
    async () => (await left()).every((rows) => rows === 0) && !(await ingest.db.first(replies)),
  );
});

test.each([
  ['an erasure', (ids) => eraseUser(ingest, ids)],
  ["the session's deletion", (ids) => deleteSession(ingest, ids)],
  [
    'retention',
    async () => {
      apps.get('shop').retentionDays = 1e-9;
    },
  ],
])("%s removes what is kept for edits, and an album's items that named no bot", async (_name, remove) => {
  apps.get('shop').retentionDays = undefined;
  const { ids, end } = newSession();
  const message = { ids, text: 'hi', destination: { channel: 'slack', address: { channel: ids.session } } };
  await acceptIncoming(ingest, { ...message, id: 'a' });
  await acceptIncoming(ingest, { ...message, id: 'b', album: { id: '1', place: 1, isAddressed: false } });
  await end('a');
  await drained();
  const count = async (table) =>
    (await ingest.db.all(sql`select 1 from ${sql.id(table)} where session = ${sessionKey(ids)}`)).length;
  const left = () => Promise.all(['ingest_versions', 'ingest_held'].map(count));
  expect(await left()).toEqual([1, 1]);

  await remove(ids);
  await until('both are gone', async () => (await left()).every((rows) => rows === 0));
});
