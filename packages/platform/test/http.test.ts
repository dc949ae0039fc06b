import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createServer } from '../src/http/server.ts';
import { createLog } from '../src/index.ts';

test('a request that arrives while the server stops is served, and not refused with 503', async () => {
  const server = createServer(createLog('silent')).get('/', async () => 'served');
  let answer = '';
  server.addHook('preClose', async () => {
    socket.write('GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n');
    answer = await text(socket);
  });
  const socket = connect(
    Number(new URL(await server.listen({ host: '127.0.0.1', port: 0 })).port),
    '127.0.0.1',
  );
  await once(socket, 'connect');

  await server.close();
  expect(answer).toMatch(/^HTTP\/1.1 200.*served$/s);
});
