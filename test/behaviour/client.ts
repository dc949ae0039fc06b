import { connect, createServer } from 'node:net';
import { say, unique } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../dist/index.js';

const newAddress = () => ({ app: 'shop', user: unique('ana/é?'), session: unique('a #1%') });

/** Passes connections on to Recado until it is cut, as a network would. */
async function relayTo(url) {
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  const open = (port) => new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  await open(0);
  const { port } = server.address();
  const cut = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { url: `http://127.0.0.1:${port}`, cut, mend: () => open(port) };
}

export function client(recado) {
  const clientOf = (url = recado.api.url, key = recado.api.key) => createClient({ url, key });

  test('sends, waits, finishes and searches, with ids that need escaping', async () => {
    const [client, to] = [clientOf(`${recado.api.url}/`), newAddress()];
    recado.gemini.script = () => say('The zeppelin leaves at noon.');
    const { id } = await client.send(to, { id: 'm/1', parts: [{ text: 'When does it leave?' }] });
    expect(await client.wait(to, id)).toMatchObject({
      id: 'm/1',
      reply: { text: 'The zeppelin leaves at noon.' },
    });

    await client.control(to, 'finish');
    await recado.api.request('PUT', '/v1/apps/airships/knowledge/fares', { text: 'A zeppelin fare is 90.' });
    await recado.api.settled();
    const { memories } = await client.searchMemory(to, 'zeppelin & leave', { limit: 1 });
    expect(memories).toMatchObject([{ sessionId: to.session }]);
    expect((await client.searchKnowledge('airships', 'fare')).results).toMatchObject([{ docId: 'fares' }]);
  });

  test('a stream and a wait outlast a lost connection, and each event comes once', async () => {
    const [relay, to] = [await relayTo(recado.api.url), newAddress()];
    const [direct, relayed] = [clientOf(), clientOf(relay.url)];
    await relayed.wait(to, (await relayed.send(to, { text: 'first' })).id);

    const seen = [];
    for await (const { type, seq } of relayed.stream(to, { after: 1 })) {
      if (type !== 'event') continue;
      seen.push(seq);
      if (seq === 4) break;
      if (seq !== 2) continue;
      relay.cut();
      const { id } = await direct.send(to, { text: 'second' });
      const waiting = relayed.wait(to, id);
      await direct.wait(to, id);
      await relay.mend();
      expect(await waiting).toMatchObject({ status: 'answered' });
    }
    expect(seen).toEqual([2, 3, 4]);
  });

  test('a stream gives tokens, and ends when its signal aborts', async () => {
    const [client, to, stop] = [clientOf(), newAddress(), new AbortController()];
    await client.wait(to, (await client.send(to, { text: 'first' })).id);
    const following = async () => {
      for await (const item of client.stream(to, { signal: stop.signal })) {
        if (item.seq === 2) await client.send(to, { text: 'second' });
        if (item.type === 'token') stop.abort(new Error(`token ${item.text}`));
      }
    };
    await expect(following()).rejects.toThrow('token o');
  });

  test('a refusal or a wrong address is an error that names its cause', async () => {
    const to = newAddress();
    const refusal = (call) => call.catch(({ name, status, code }) => [name, status, code].join(' '));
    expect(await refusal(clientOf().send({ ...to, app: 'nope' }, { text: 'hi' }))).toBe(
      'RecadoError 404 unknown-app',
    );
    expect(await refusal(clientOf().wait(to, 'never-sent'))).toBe('RecadoError 404 not-found');
    expect(await refusal(clientOf().control({ ...to, session: '..' }, 'finish'))).toBe(
      'RecadoError 400 invalid-request',
    );
    expect(await refusal(clientOf(undefined, 'wrong').stream(to).next())).toBe(
      'RecadoError 401 unauthorized',
    );

    const relay = await relayTo(recado.api.url);
    relay.cut();
    await expect(clientOf(relay.url).wait(to, 'm1')).rejects.toThrow(`Cannot reach Recado at ${relay.url}.`);
    expect(() => clientOf('localhost:8080')).toThrow('"url" must be an address');
  });
}
