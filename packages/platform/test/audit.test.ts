import { until } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { auditRequests } from '../src/http/audit.ts';
import { createServer } from '../src/http/server.ts';
import { createLog } from '../src/index.ts';

function auditedServer() {
  const trail = { entries: [], isAway: false };
  const log = createLog('silent');
  const server = createServer(log);
  onTestFinished(() => server.close());
  auditRequests(
    server,
    async (entry) => (trail.isAway ? Promise.reject(new Error('away')) : trail.entries.push(entry)),
    log,
  );
  server.addHook('onRequest', async (request) => {
    request.keyName = 'A key';
  });
  server.get('/:app', async () => ({}));
  server.route({ method: ['GET', 'PUT'], url: '/:app/:user', handler: async () => ({}) });
  server.post('/:app/:user', { config: { audit: false } }, async () => ({}));
  server.delete('/:app/:user', async (_request, reply) => reply.code(409).send());
  return { trail, send: (method, url) => server.inject({ method, url }) };
}

test('a route that says nothing is recorded if it changes something or names a user, and the same read only once', async () => {
  const { trail, send } = auditedServer();
  await send('GET', '/shop');
  for (const method of ['GET', 'GET', 'PUT', 'PUT', 'POST', 'DELETE']) await send(method, '/shop/ana');
  await send('GET', '/shop/bia');

  expect(trail.entries.map(({ by, action, app, user }) => [by, action, app, user].join())).toEqual([
    'A key,GET /:app/:user,shop,ana',
    'A key,PUT /:app/:user,shop,ana',
    'A key,PUT /:app/:user,shop,ana',
    'A key,GET /:app/:user,shop,bia',
  ]);
});

test('while the trail is away requests succeed, and their entries are stored when it is back', async () => {
  const { trail, send } = auditedServer();
  trail.isAway = true;
  for (const user of ['ana', 'bia']) expect((await send('PUT', `/shop/${user}`)).statusCode).toBe(200);
  trail.isAway = false;

  await until('both are stored', () => trail.entries.length === 2);
  expect(trail.entries.map(({ user }) => user).sort()).toEqual(['ana', 'bia']);
});
