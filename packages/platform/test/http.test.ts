import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createServer } from '../src/http/server.ts';
import { createLog } from '../src/index.ts';

async function connectTo(server) {
  const { port } = new URL(await server.listen({ host: '127.0.0.1', port: 0 }));
  const socket = connect(Number(port), '127.0.0.1');
  await Promise.all([once(socket, 'connect'), once(server.server, 'connection')]);
  return socket;
}

test('a request that arrives while the server stops is served, and not refused with 503', async () => {
  const server = createServer(createLog('silent')).get('/', async () => 'served');
  let answer = '';
  server.addHook('preClose', async () => {
    socket.write('GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n');
    answer = await text(socket);
  });
  const socket = await connectTo(server);

  await server.close();
  expect(answer).toMatch(/^HTTP\/1.1 200.*served$/s);
});

test('a connection that has sent nothing does not keep the server from stopping', async () => {
  const server = createServer(createLog('silent'));
  const answer = text(await connectTo(server));

  await server.close();
  expect(await answer).toBe('');
});

test('a request that is under way at a stop is answered, and its connection is not kept alive', async () => {
  const server = createServer(createLog('silent')).get('/', async () => {
    server.close();
    await once(silent, 'close');
    return 'served';
  });
  const socket = await connectTo(server);
  const silent = connect(socket.remotePort, '127.0.0.1').resume();
  await once(server.server, 'connection');

  socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200.*served$/s);
});
