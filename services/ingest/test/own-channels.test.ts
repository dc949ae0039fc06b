// What Recado does for a channel of the app's own, also for one that is written carelessly.
import { createHmac } from 'node:crypto';
import { Apps, Stack, sql } from '@recado/platform';
import { ChannelError, defineChannel } from '@recado/sdk';
import { SlackStandIn, unique, until } from '@recado/testing';
import { DAY_MS } from '@recado/text';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { within } from '../src/channels/calls.ts';
import { toPlainText } from '../src/channels/text/plain.ts';
import { isOptedOut } from '../src/identities/opt-outs.ts';
import { listIdentities } from '../src/identities/store.ts';
import { OpenChannels } from '../src/index.ts';
import { readMessage } from '../src/inputs/messages.ts';
import { startIngestAlone } from './ingest-alone.ts';

const [stack, channels, inputs] = [new Stack(), new OpenChannels(), []];
let agent: Awaited<ReturnType<typeof startIngestAlone>>['agent'];
let ingest: typeof agent;
let sent = [];

beforeAll(async () => {
  const started = await startIngestAlone(stack, new Apps({ shop: {} }), channels, inputs);
  [agent, ingest] = [started.agent, { ...started.ingest, channels }];
});
afterAll(() => stack.stop());
beforeEach(() => {
  [inputs.length, sent] = [0, []];
});

const drained = () =>
  until(
    'all is done',
    async () => (await agent.workload()).backlog + (await ingest.workload()).backlog === 0,
  );

/** Gives a function that makes a request, in which the channel does what it is told. */
async function open(members = {}) {
  let act: (recado: unknown) => unknown;
  const own = defineChannel({
    receive: (_request, recado) => act(recado),
    send: (message, { to }) => void sent.push({ ...message, to }),
    ...members,
  });
  await channels.update('shop', { channels: { own } });
  return (next) => {
    act = next;
    const request = { url: new URL('http://127.0.0.1/'), headers: new Headers(), body: Buffer.alloc(0) };
    return channels.get('shop').get('own').receive(ingest, request);
  };
}

const message = (fields = {}) => ({ id: unique('m'), from: { id: unique('p') }, text: 'hi', ...fields });

/** Has the message answered, and gives a function that reads its delivery. */
async function exchange(request, written, reply) {
  await request((recado) => recado.accept(written));
  await drained();
  const { app, user, session, messageId } = inputs.findLast(({ kind }) => kind === 'message');
  const ids = { app, user, session };
  const outcome = { status: 'answered', reply };
  await agent.store.transaction((tx) =>
    tx.publish('turn.ended', { ...ids, generation: 0, messageId, outcome }),
  );
  await drained();
  return async () => (await readMessage(ingest.db, ids, messageId)).delivery;
}

test('messages that the channel does not wait for are stored, in their order, before the request is answered', async () => {
  const from = { id: unique('p') };
  const ids = Array.from({ length: 8 }, (_, at) => `m${at}`);
  const request = await open();
  await request((recado) => void ids.map((id) => recado.accept(message({ id, from }))));
  const session = { app: 'shop', user: `own:${from.id}`, session: `own:${from.id}` };
  const stored = await Promise.all(ids.map((id) => readMessage(ingest.db, session, id)));
  expect(stored.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  await drained();
});

test('of the same message in several requests at once one is new, and each is looked up once', async () => {
  const [request, written, accepted] = [await open(), message(), []];
  const reads = vi.spyOn(ingest.db, 'first');
  onTestFinished(() => reads.mockRestore());
  const accept = async (recado) => accepted.push(await recado.accept(written));
  await Promise.all([request(accept), request(accept), request(accept)]);
  expect(accepted.filter(Boolean)).toHaveLength(1);
  expect(reads.mock.calls.filter(([{ text }]) => /ingest_received/.test(text))).toHaveLength(3);
  await drained();
});

test("a failure that the channel swallows still fails the request, and its sender's next message waits", async () => {
  const [request, from] = [await open(), { id: unique('p') }];
  const batch = [message({ from }), message({ from })];
  const acceptAll = (recado) => Promise.allSettled(batch.map((one) => recado.accept(one)));
  const spy = vi.spyOn(ingest.store, 'inBatch').mockRejectedValueOnce(new Error('The database is away'));
  onTestFinished(() => spy.mockRestore());
  await expect(request(acceptAll)).rejects.toThrow('The database is away');
  await request(acceptAll);
  await drained();
  expect(inputs.sort((a, b) => a.seq - b.seq).map(({ messageId }) => messageId)).toEqual(
    batch.map(({ id }) => id),
  );
});

test.each([
  [{ from: {} }, /accept\(\) was given a wrong from\.id/],
  [{ id: '' }, /accept\(\) was given a wrong id/],
  [{ from: { id: 'group:7' } }, /from\.id: must not/],
  [{ from: { id: 'a\nb' } }, /control characters/],
])('a message with %j is not acknowledged, and the status names its field', async (fields, fault) => {
  const request = await open();
  await expect(request((recado) => recado.accept(message(fields)))).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(fault),
  });
  const problems = await ingest.db.all(sql`select detail from ingest_outages`);
  expect(problems).toContainEqual({ detail: expect.stringMatching(fault) });
});

describe.each([
  ['throws', () => Promise.reject(new ChannelError('unauthorized', 'Wrong'))],
  ['answers 401', () => new Response(null, { status: 401 })],
])('a channel that %s when a request does not verify', (_how, refuse) => {
  const refuseMany = (request) => Promise.allSettled(Array.from({ length: 20 }, () => request(refuse)));
  const problems = () =>
    ingest.db.all(sql`select kind from ingest_outages where detail like '%signing secret%'`);

  test('has one problem, until a request verifies', async () => {
    const request = await open();
    const report = vi.spyOn(ingest.outages, 'report');
    onTestFinished(() => report.mockRestore());
    await refuseMany(request);
    await request(() => new Response(null, { status: 400 }));
    expect([await problems(), report.mock.calls.length]).toEqual([[{ kind: 'channel' }], 1]);
    await request(() => {});
    expect(await problems()).toEqual([]);
  });

  test('has none while it works, but has one after a day in which nothing verified', async () => {
    const request = await open();
    await request(() => {});
    await refuseMany(request);
    expect(await problems()).toEqual([]);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY_MS });
    await refuseMany(request).finally(() => vi.useRealTimers());
    expect(await problems()).toHaveLength(1);
    await request(() => {});
  });
});

test("a wrong app secret of WhatsApp's is named in the status, until a request verifies with the mended one", async () => {
  const body = Buffer.from('{"entry":[]}');
  const signature = `sha256=${createHmac('sha256', 'right').update(body).digest('hex')}`;
  const headers = new Headers({ 'x-hub-signature-256': signature });
  async function postWith(appSecret) {
    const whatsapp = {
      phoneNumberId: '1',
      accessToken: 't',
      verifyToken: 'v',
      apiUrl: 'http://127.0.0.1:1',
      appSecret,
    };
    await channels.update('shop', { channels: { whatsapp } });
    return channels
      .get('shop')
      .get('whatsapp')
      .receive(ingest, { url: new URL('http://127.0.0.1/'), headers, body });
  }
  const problems = async () => (await ingest.outages.problems()).map(({ detail }) => detail).join();

  await postWith('right');
  await expect(postWith('wrong')).rejects.toMatchObject({ code: 'unauthorized' });
  expect(await problems()).toMatch(/whatsapp channel of the app "shop".*appSecret/);
  await postWith('right');
  expect(await problems()).not.toContain('appSecret');
});

test('an app-level token that Slack refuses is a problem in the status', async () => {
  const standIn = await SlackStandIn.start();
  onTestFinished(() => standIn.close());
  const slack = { botToken: 'xoxb-1', appToken: 'xapp-wrong', apiUrl: `${standIn.url}/api/` };
  await channels.update('shop', { channels: { slack } });
  onTestFinished(channels.listen(ingest));
  await until('it is a problem', async () =>
    (await ingest.outages.problems()).some(({ detail }) => detail.includes('connection to Slack for shop')),
  );
});

test('a group is never the user who has the same id, and a number is one user however it is written', async () => {
  const request = await open();
  for (const fields of [
    { from: { id: 7 } },
    { from: { id: 8 }, group: '7' },
    { from: { id: '+1 (202) 555-0142' } },
    { from: { id: '+12025550142' }, chat: 'c'.repeat(500), id: 'm'.repeat(500) },
  ]) {
    await request((recado) => recado.accept(message(fields)));
    await drained();
  }
  expect(inputs.map(({ user }) => user)).toEqual([
    'own:7',
    'own:group:7',
    'own:+12025550142',
    'own:+12025550142',
  ]);
  expect(await listIdentities(ingest.db, inputs[2])).toEqual([{ channel: 'own', id: '+12025550142' }]);
  expect(await listIdentities(ingest.db, inputs[1])).toEqual([]);
});

test('a message with nothing in it is named to the model', async () => {
  await (await open())((recado) => recado.accept(message({ text: ' ' })));
  await drained();
  expect(inputs[0].parts).toEqual([{ text: '[A message of a kind that you cannot read]' }]);
});

test('without Markdown and buttons, a reply is plain text that keeps its codes, links and choices', async () => {
  const written = message();
  const text = '**Dial** *144*1# for ~~10~~ 8, or see [the map](https://a.example/m_1_2).';
  await exchange(await open(), written, { text, choices: [{ id: 'y', label: 'Yes' }] });
  expect(sent).toEqual([
    {
      text: 'Dial *144*1# for ~10~ 8, or see the map (https://a.example/m_1_2).\n• Yes',
      ...{ isMarkdown: false, buttons: [], to: { id: written.from.id } },
    },
  ]);
  expect(toPlainText('# Rooms\n\n12. Loft\n14. `a_b`')).toBe('Rooms\n\n12. Loft\n14. a_b');
});

test("a send that returns the service's refusal unread has failed", async () => {
  const request = await open({ title: 'The gateway', send: () => new Response('no', { status: 422 }) });
  const delivery = await exchange(request, message(), { text: 'a' });
  expect(await delivery()).toEqual({ status: 'failed', detail: 'The gateway answered 422' });
});

test("a channel's methods can use `this`", async () => {
  const request = await open({
    title: 'Mine',
    send() {
      sent.push(this.title);
    },
  });
  await exchange(request, message(), { text: 'a' });
  expect(sent).toEqual(['Mine']);
});

test("a report that overtakes its message's id is not lost", async () => {
  const id = unique('sent');
  let reporting: Promise<unknown>;
  const request = await open({
    async send() {
      const lookedUp = vi.spyOn(ingest.db, 'all');
      reporting = request((recado) => recado.report({ id, status: 'failed', detail: 'No such number' }));
      await until('it was looked for', () =>
        lookedUp.mock.calls.some(([{ text }]) => /ingest_sends/.test(text)),
      );
      lookedUp.mockRestore();
      return { id };
    },
  });
  const delivery = await exchange(request, message(), { text: 'a' });
  await reporting;
  expect(await delivery()).toEqual({ status: 'failed', detail: 'No such number' });
});

test('a send with a tag is written whole only once, and is found by its tag and by its id', async () => {
  const id = unique('sent');
  let tag: string;
  const request = await open({
    async send(_message, context) {
      tag = await context.tag();
      return { id };
    },
  });
  const writes = vi.spyOn(ingest.store, 'writeAs');
  onTestFinished(() => writes.mockRestore());
  const delivery = await exchange(request, message(), { text: 'a' });
  expect(writes).toHaveBeenCalledOnce();
  await request((recado) => recado.report({ tag, status: 'delivered' }));
  expect(await delivery()).toEqual({ status: 'delivered' });
  await request((recado) => recado.report({ id, status: 'read' }));
  expect(await delivery()).toEqual({ status: 'read' });
});

test('a recipient who has opted out at the service is opted out here', async () => {
  const request = await open({ send: () => Promise.reject(new ChannelError('opted-out', 'They sent STOP')) });
  const delivery = await exchange(request, message(), { text: 'a' });
  expect([(await delivery()).status, await isOptedOut(ingest.db, inputs[0])]).toEqual(['suppressed', true]);
});

test('words behind a closed window wait until the user writes, and the template asks them to', async () => {
  let isOpen = false;
  const request = await open({
    replyWindow: { hours: 48, template: { name: 'news', language: 'en' } },
    send({ text, template }) {
      if (!isOpen && !template) throw new ChannelError('window-closed', 'Too late');
      sent.push(template?.name ?? text);
    },
  });
  const written = message();
  const delivery = await exchange(request, written, { text: 'a' });
  expect([sent, await delivery()]).toEqual([
    ['news'],
    { status: 'pending', detail: expect.stringContaining("own's 48-hour window") },
  ]);
  isOpen = true;
  await exchange(request, message({ from: written.from }), { text: 'b' });
  expect([sent, await delivery()]).toEqual([['news', 'a', 'b'], { status: 'sent' }]);
});

test('a poll goes on past what is refused, and after its service has failed', async () => {
  const good = message();
  const rounds = [
    () => Promise.reject(new ChannelError('unavailable', 'Away', { retryAfterMs: 10 })),
    async (recado) => {
      await recado.accept(message({ from: {} }));
      await recado.accept(good);
    },
  ];
  await open({ poll: async (recado) => rounds.shift()?.(recado) });
  onTestFinished(channels.listen(ingest));
  await until('it is accepted', () => inputs.some(({ messageId }) => messageId === good.id));
  expect(inputs.filter(({ kind }) => kind === 'message')).toHaveLength(1);
});

test('a channel that is made anew replaces the last, though its members look the same', async () => {
  const withSecret = (secret) => ({ send: () => void sent.push(secret) });
  await open(withSecret('old'));
  await exchange(await open(withSecret('new')), message(), { text: 'a' });
  expect(sent).toEqual(['new']);
});

test('a call that never ends is given up, and its signal aborts', async () => {
  let given: AbortSignal;
  const hang = (signal) => {
    given = signal;
    return new Promise(() => {});
  };
  await expect(within('It', 1, undefined, hang)).rejects.toThrow('It did not answer in time');
  expect(given.aborted).toBe(true);
});

test('a file on another host is left out, in words that the model can pass on', async () => {
  const download = (source, { fetchFile }) => fetchFile(source, { origins: ['https://files.example'] });
  const attachments = [{ name: 'a.png', source: 'http://127.0.0.1:1/a.png' }];
  await (await open({ download }))((recado) => recado.accept(message({ attachments })));
  await drained();
  expect(inputs[0].parts[0]).toEqual({
    text: "[An attachment, which you cannot read: a.png, since it is not on the channel's own host]",
  });
});
