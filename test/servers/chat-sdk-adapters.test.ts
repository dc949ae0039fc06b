import { afterEach, describe, expect, test, vi } from 'vitest';
import { fileFetcher } from '../../services/ingest/src/channels/http/download.ts';
import { otherHost } from '../channels/parts.ts';
import { useServices } from '../chat-sdk/services.ts';
import { choices, open, visible } from './chat-sdk-channel.ts';

const services = await useServices();
const { teams, discord, gchat, twilio } = services;

afterEach(() => {
  for (const service of Object.values(services)) service.calm();
  vi.restoreAllMocks();
});

describe.each(Object.values(services))('$name', (service) => {
  test('a webhook is not answered before its message is stored, and fails if that fails', async () => {
    const { recado, post } = open(service);
    const order = [];
    recado.accept = async () => {
      // The adapter has its own answer ready long before this.
      await new Promise((resume) => setTimeout(resume, 50));
      order.push('failed');
      throw new Error('The database is away');
    };
    await expect(post(service.newChat().message('a')).finally(() => order.push('answered'))).rejects.toThrow(
      'The database is away',
    );
    expect(order).toEqual(['failed', 'answered']);
  });

  test('of 20 messages at once in one chat, and their repeats, each is given to Recado', async () => {
    const [{ write, texts }, chat] = [open(service), service.newChat()];
    const words = Array.from({ length: 20 }, (_, at) => `m${at}`);
    const events = words.map((word) => chat.message(word));
    await Promise.all([...events, ...events].map((event) => write(event)));
    expect(texts().toSorted()).toEqual([...words, ...words].toSorted());
  });

  test('mentions, pictures and placeholders in the words stay words', async () => {
    const [{ send }, chat] = [open(service), service.newChat()];
    const text =
      'a@b.example @everyone x@here @ana @123 <@1> <@&2> <users/all> <at>All</at> {{emoji:wave}} <img src=x>';
    await send(chat, { text });
    expect(visible(chat)).toEqual([text]);
  });

  test('a wrong token and an unknown person are final, and a dropped connection is an outage', async () => {
    const [{ send }, chat] = [open(service), service.newChat()];
    await expect(send({ personId: '4' }, { text: 'a' })).rejects.toMatchObject({
      code: { twilio: 'recipient-refused', discord: 'recipient-refused' }[service.name] ?? 'refused',
    });
    service.trouble = () => ({ status: 401 });
    await expect(send(chat, { text: 'a' })).rejects.toMatchObject({ code: 'token-refused' });
    service.trouble = () => 'hang up';
    await expect(send(chat, { text: 'a' })).rejects.toMatchObject({ code: 'unavailable' });
  });

  test("neither the console nor an error's message gets the words of a refused reply", async () => {
    const [{ send }, chat] = [open(service), service.newChat()];
    const printed = ['debug', 'info', 'warn', 'error'].map((level) => vi.spyOn(console, level));
    service.trouble = (body) =>
      body.includes('private')
        ? { status: 400, body: { message: body, error: { message: body } } }
        : undefined;
    const error = await send(chat, { text: 'private' }).catch((error) => error);
    expect([error.code, error.message]).toEqual(['refused', expect.stringMatching(/^[\w ]+ answered 400$/)]);
    expect(printed.flatMap(({ mock }) => mock.calls)).toEqual([]);
  });
});

describe.each([teams, discord, gchat])('$name', (service) => {
  test('in a group, the group is the user, and bots are ignored', async () => {
    const [{ write, accepted }, group] = [open(service), service.newGroup()];
    await write(group.message('first', 0), group.byBot('no'), group.bySelf('no'), group.message('second', 1));
    const { group: id, chat } = accepted[0];
    expect([id, chat]).toEqual([expect.any(String), expect.stringContaining(id)]);
    expect(accepted).toMatchObject(['first', 'second'].map((text) => ({ text, group: id, chat })));
  });

  test("an approval's question is shown exactly", async () => {
    const [{ send, write, accepted }, chat] = [open(service), service.newChat()];
    const text = 'pay\nto: **a** _b_ [c](https://d.example/e) ![f](g) <i>h</i> &lt;\n# 2';
    const id = `approve:${'x'.repeat(56)}`;
    await send(chat, { text, isMarkdown: false, buttons: [{ id, label: 'y'.repeat(80) }] });
    await write(chat.tap('y'.repeat(80)));
    expect([visible(chat), accepted[0].button, accepted[0].group]).toEqual([[text], id, undefined]);
  });

  test('buttons need no words, and choices that do not fit on buttons are lines', async () => {
    const [{ send }, chat] = [open(service), service.newChat()];
    const labels = Array.from({ length: 100 }, (_, at) => `Choice ${at} `.padEnd(80, 'x'));
    await send(chat, { buttons: choices(labels.slice(0, 25)) });
    expect(chat.shown.splice(0)[0].buttons).toHaveLength(25);
    await send(chat, { text: 'Pick', buttons: choices(labels) });
    expect(chat.read().join('\n')).toBe(['Pick', ...labels].join('\n• '));
  });
});

test.each([teams, discord])(
  '$name: a message that does not name the app counts only in its own thread',
  async (service) => {
    const [{ write, texts }, group] = [open(service), service.newGroup()];
    await write(group.unnamed('before'), group.message('named'), group.unnamed('after'), group.unnamed(''));
    await write(service.newGroup().unnamed('elsewhere'));
    expect(texts()).toEqual(['named', 'after']);
  },
);

test.each([teams, discord])('$name: Markdown, code and addresses are sent as they are', async (service) => {
  const [{ send }, chat] = [open(service), service.newChat()];
  const text = '**Run** `npm i @scope/a*b` or see https://a.example/@b_c?d=1&e=2\n\n```\n@Override\nx*y\n```';
  await send(chat, { text });
  expect(chat.shown[0].source).toBe(text);
});

test.each([teams, discord])('$name: the marks of a code stay, and bold is still bold', async (service) => {
  const [{ send }, chat] = [open(service), service.newChat()];
  const codes = 'Dial *144# or *222*1#, for 2*3*4, ****1234, __init__ or ~5 to ~6';
  await send(chat, { text: `**Hello** ${codes}` });
  expect(visible(chat)).toEqual([`Hello ${codes}`]);
});

describe('an adapter that verifies nothing is given no request', () => {
  test.each([
    ['a verifier that takes all', teams, { webhookVerifier: () => true }],
    ['a verifier that takes all', twilio, { webhookVerifier: () => true }],
    ['a verifier that takes all', discord, { webhookVerifier: () => true }],
    ['no verification', gchat, { endpointUrl: undefined, disableSignatureVerification: true }],
    ['none for Pub/Sub', gchat, { disableSignatureVerification: true }],
  ])('%s (%#)', async (_name, service, settings) => {
    const { channel, post, accepted } = open(service, settings);
    await expect(post(service.newChat().message('a'))).rejects.toThrow('Switch its verification on');
    await expect(channel.check()).rejects.toThrow('Switch its verification on');
    expect(accepted).toEqual([]);
  });
});

test.each([
  [teams, 'application/pdf'],
  [gchat, 'image/png'],
  [twilio, 'image/png'],
])('a file that the adapter cannot send is refused (%#)', async (service, mimeType) => {
  await expect(open(service).sendFile(service.newChat(), mimeType)).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining(mimeType),
  });
});

test.each([teams, discord, twilio])(
  '$name: a file whose address is on another host is not asked for',
  async (service) => {
    const [{ channel, write, accepted }, chat, other] = [open(service), service.newChat(), await otherHost()];
    const event = JSON.stringify(
      chat.upload({ name: 'a.png', mimeType: 'image/png', bytes: Buffer.from('abc') }, 'a'),
    );
    await write(JSON.parse(event.replace(/http:[^"]*(?=\/(v3|attachments|2010))/, other.url)));
    const limits = { maxBytes: 100, signal: new AbortController().signal };
    const fetched = channel.download(accepted[0].attachments[0].source, {
      ...limits,
      fetchFile: fileFetcher('It', limits),
    });
    await expect(fetched).rejects.toThrow("it is not on the channel's own host");
    expect(other.asked).toEqual([]);
  },
);
