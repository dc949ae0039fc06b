// What the release stored, and left half done, opens whole.
import { fileURLToPath } from 'node:url';
import { call, MODES, say, until, WebhookStandIn } from '@recado/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { callsOnce, newSession, textEvent, useRecado } from '../behaviour/recado.ts';
import { RELEASE, RELEASED_BIN } from './release.ts';

const webhook = await WebhookStandIn.start();
afterAll(() => webhook.close());

function script(asked) {
  if (asked.message === 'um humano') return call('handoff', { reason: 'asked' });
  if (asked.message === 'recusada') return { status: 403 };
  if (asked.message === 'tênis') return callsOnce('busca_produtos_tool', { query: 'nike' })(asked);
  if (asked.message.startsWith('slow')) return callsOnce(asked.message, { gate: 'upgraded' })(asked);
  return say(`re: ${asked.message}`);
}

describe.each(MODES)('%s', (mode) => {
  const recado = useRecado(mode, {
    bin: RELEASED_BIN,
    config: fileURLToPath(new URL('recado.config.mjs', import.meta.url)),
    settings: { RELEASE, ...webhook.settings },
  });
  const [shopper, handedOff, erased, failed, undelivered, reader, writer] = Array.from({ length: 7 }, () =>
    newSession(),
  );
  const send = (session, id, text = id) =>
    recado.api.request('POST', `${session.path}/messages`, { id, text });
  const outcomeOf = (session, id) => recado.api.get(`${session.path}/messages/${id}?wait=60`);
  const delivered = ({ id }) =>
    webhook.received.filter(({ data }) => data.sessionId === id).map(({ data }) => data.messageId);
  const found = async (path, query) => {
    const { memories, results } = await recado.api.search(path, query);
    return (memories ?? results).map(({ text }) => text).sort();
  };
  const stored = async () => ({
    sessions: await Promise.all([shopper, handedOff, failed].map(({ path }) => recado.api.get(path))),
    exported: await recado.api.get(`${shopper.userPath}/export`),
    message: await outcomeOf(shopper, 'm1'),
    remembered: await found(shopper.memory, 'relampago jabuticaba'),
    knowledge: await found('/v1/apps/shop/knowledge', 'horario troca'),
    erased: [await found(erased.memory, 'segredo'), await recado.api.get(`${erased.userPath}/export`)],
  });
  async function switchTo(bin) {
    await recado.deployment.kill();
    recado.deployment.bin = bin;
    await recado.deployment.startMissing();
  }
  let before = {};

  test('the release stores, and is killed with work half done', async () => {
    const { api, gemini } = recado;
    gemini.script = script;
    await api.request('PUT', shopper.path, { state: { 'user:size': 42, step: 1 } });
    await api.say(shopper.path, 'tênis', 'm1');
    await api.request('POST', shopper.memory, { id: 'older', events: [textEvent('jabuticaba')] });
    await api.request('PUT', '/v1/apps/shop/knowledge/trocas', { text: 'A troca é em 30 dias.' });
    await api.say(handedOff.path, 'um humano');
    await api.say(failed.path, 'recusada', 'm1');
    await api.say(erased.path, 'segredo');
    for (const { path } of [shopper, erased]) await api.finish(path);
    await api.request('DELETE', erased.userPath);
    await api.settled();
    before = await stored();
    expect(before).toMatchObject({
      remembered: expect.arrayContaining([expect.stringContaining('Relâmpago'), 'jabuticaba']),
      knowledge: ['A troca é em 30 dias.', expect.stringContaining('nove')],
      erased: [[], { sessions: [] }],
    });

    let refusals = 0;
    webhook.trouble = () => ++refusals && { status: 503 };
    for (const id of ['a', 'b']) await api.say(undelivered.path, id, id);
    await Promise.all([send(reader, 'running', 'slow_read'), send(writer, 'running', 'slow_write')]);
    for (const id of ['second', 'third']) await send(reader, id);
    await api.request('POST', `${reader.path}/finish`);
    await until('all is under way', () => refusals && [reader, writer].every((s) => recado.runsIn(s).length));
    await recado.deployment.kill();
  });

  test('the present code shows the same, and finishes the work', async () => {
    recado.gemini.script = script;
    webhook.trouble = () => undefined;
    recado.open('upgraded');
    await switchTo(undefined);

    expect(await recado.api.settled()).toMatchObject({ deadLetters: 0 });
    expect(await stored()).toEqual(before);
    expect(delivered(undelivered)).toEqual(['a', 'b']);
    expect(delivered(reader)).toEqual(['running', 'second', 'third']);
    expect((await outcomeOf(reader, 'third')).reply.text).toBe('re: third');
    expect(await found(reader.memory, 'third')).toEqual(['re: third', 'third']);
    expect(recado.runsIn(reader).map((run) => run.idempotencyKey)).toEqual(
      Array(2).fill(recado.runsIn(reader)[0].idempotencyKey),
    );
    expect([(await outcomeOf(writer, 'running')).status, recado.runsIn(writer).length]).toEqual([
      'answered',
      1,
    ]);
    expect((await recado.api.say(handedOff.path, 'alguém?')).status).toBe('handed_off');
    expect((await send(shopper, 'm1', 'tênis')).body).toEqual(before.message);
  });

  test("a replay of the release's facts repeats nothing", async () => {
    await recado.api.settled();
    const sent = webhook.received.length;
    for (const service of ['agent', 'memory', 'embedding', 'ingest']) {
      let cursor: string | undefined;
      do {
        const page = await recado.api.request('POST', '/v1/admin/replay', { service, all: true, cursor });
        cursor = page.body.next;
      } while (cursor);
    }
    expect(await recado.api.settled()).toMatchObject({ deadLetters: 0 });
    expect([recado.gemini.asked, webhook.received.length]).toEqual([[], sent]);
    expect((await stored()).exported).toEqual(before.exported);
  });
});
