import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { lastPrompt, newSession, obeys, order } from './recado.ts';

export function ownCode(recado) {
  const guarded = () => newSession({ app: 'guarded' });
  const send = async ({ path }, body) =>
    (await recado.api.request('POST', `${path}/messages?wait=30`, body)).body;
  const FAILED = { status: 'failed', error: { code: 'hook_failed' }, reply: { text: 'Desculpe.' } };

  test.concurrent("an instruction may be a function of a message's state, whose temp: keys are then nowhere", async () => {
    const session = guarded();
    await send(session, { text: 'oi', state: { plan: 'gold', 'temp:token': 's3cret' } });
    await send(session, { text: 'oi' });

    expect(recado.gemini.asked.map(({ request }) => request.systemInstruction.parts[0].text)).toEqual(
      ['s3cret', undefined].map((token) => `You serve ${session.user}. {plan} is gold, by ${token}.`),
    );
    expect(JSON.stringify(await recado.api.get(session.path))).not.toContain('s3cret');
    expect(await send(session, { text: 'oi', state: { plan: 'break instruction' } })).toMatchObject(FAILED);
  });

  test.concurrent('beforeTurn answers with no model call, and one that fails keeps the message from the model', async () => {
    const session = guarded();
    expect(await send(session, { text: 'hours?' })).toMatchObject({
      status: 'answered',
      reply: { text: 'Nine to five.' },
    });
    for (const text of ['break turn', 'nonsense'])
      expect(await send(session, { text })).toMatchObject(FAILED);
    expect(recado.gemini.asked).toEqual([]);

    await send(session, { text: 'oi' });
    expect(lastPrompt(recado).match(/Nine to five|break turn|nonsense/g)).toEqual(['Nine to five']);
    expect(JSON.stringify(await recado.api.get(session.path))).toContain('beforeTurn failed: turn is broken');
  });

  test.concurrent('beforeTool gives a result in place of the tool, and one that fails lets no tool run', async () => {
    const session = guarded();
    for (const args of [{ amount: 13 }, { amount: 1, currency: 'break tool' }]) {
      recado.gemini.script = ({ results }) =>
        results.length > 0 ? say(JSON.stringify(results)) : call('refund', args);
      expect((await send(session, { text: 'oi' })).reply.text).toMatch(
        args.currency ? /Not run/ : /declined/,
      );
    }
    expect(recado.runsIn(session)).toEqual([]);
  });

  test.concurrent('with beforeReply no unchecked word is streamed, sent or remembered', async () => {
    const session = guarded();
    const client = createClient({ url: recado.api.url, key: recado.api.key });
    await send(session, { text: 'oi' });
    const stream = client.stream({ app: 'guarded', user: session.user, session: session.id });
    const streamed = [(await stream.next()).value];
    recado.gemini.script = ({ results, message }) =>
      results.length > 0
        ? {
            parts: [
              { text: 'It is hunter2.', thought: true },
              { text: `So: hunter2. ${message === 'fail' ? 'break reply' : ''}` },
            ],
          }
        : { parts: [{ text: 'Is it hunter2?' }, ...call('poll').parts] };

    expect((await send(session, { text: 'password?' })).reply.text).toBe('So: ***. ');
    expect(await send(session, { id: 'last', text: 'fail' })).toMatchObject(FAILED);
    for await (const item of stream) {
      streamed.push(item);
      if (item.event?.turnComplete && item.event.customMetadata.recado.messageId === 'last') break;
    }
    await recado.api.finish(session.path);
    const everything = JSON.stringify([streamed, await recado.api.get(`${session.userPath}/export`)]);
    expect(everything).toContain('Is it ***?');
    expect(everything).not.toContain('hunter2');
  });

  test.concurrent("a tool's choices go with that turn's reply", async () => {
    const session = newSession({ app: 'hotel' });
    recado.gemini.script = obeys;
    expect((await send(session, { text: order('menu') })).reply.choices).toEqual([
      { id: 'sea', label: 'Sea view' },
    ]);
    expect((await send(session, { text: 'sea' })).reply).toEqual({ text: '"sea"' });
  });

  test.concurrent('a call reads a shared key as it is when the call starts', async () => {
    const slow = newSession({ app: 'hotel' });
    const gate = unique('gate');
    recado.gemini.script = (asked) =>
      asked.message === 'slow' && asked.results.length < 2
        ? [call('slow_read', { gate }), call('peek', { key: 'user:n' })][asked.results.length]
        : obeys(asked);
    const answered = send(slow, { text: 'slow', state: { 'user:n': 1 } });
    await until('the slow turn is running', () => recado.runsIn(slow).length > 0);
    await send(newSession({ app: 'hotel', user: slow.user }), { text: order('count', { key: 'user:n' }) });
    recado.open(gate);

    expect((await answered).reply.text).toBe('{"value":2}');
  });
}
