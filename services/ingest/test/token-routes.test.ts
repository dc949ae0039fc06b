import { subscribe } from 'node:diagnostics_channel';
import { Apps } from '@recado/platform';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { createApi, OpenChannels } from '../src/index.ts';

test.each([[['a-key']], [[]]])(
  'of all routes, those outside the OpenAPI document too, only these read a user token (keys: %j)',
  async (general) => {
    const routes = [];
    subscribe('fastify.initialization', ({ fastify }) =>
      fastify.addHook('onRoute', ({ method, url }) =>
        routes.push(...[method].flat().map((one) => [one, url])),
      ),
    );
    const ingest = {
      log: pino({ enabled: false }),
      apps: new Apps({ bank: {} }),
      db: { one: async () => ({ secret: '00'.repeat(32) }) },
    };
    const server = await createApi(ingest, {
      channels: new OpenChannels(),
      limits: { maxBacklog: 1 },
      keys: { general, byApp: new Map() },
      checks: {},
    });
    await server.ready();

    const reading = [];
    for (const [method, url] of routes.filter(([method]) => method !== 'HEAD')) {
      const headers = { authorization: 'Bearer rct_unsigned' };
      const { statusCode, body } = await server.inject({
        method,
        url: url.replace(/:\w+|\*/g, 'bank'),
        headers,
      });
      expect(statusCode, `${method} ${url}`).toBe(401);
      if (!body.includes('does not open this route')) reading.push(`${method} ${url}`);
    }

    const [A, U] = ['/v1/apps/:app', '/v1/apps/:app/users/:user'];
    const S = `${U}/sessions/:session`;
    expect(routes).toContainEqual(['POST', '/run_sse']);
    expect(reading.sort()).toEqual([
      `GET ${A}/approvals`,
      `GET ${U}/chat/:session`,
      `GET ${U}/chat/:session/stream`,
      `GET ${S}/files/:id`,
      `GET ${S}/messages/:id`,
      `GET ${S}/stream`,
      `POST ${A}/approvals/:id`,
      `POST ${U}/chat`,
      `POST ${S}/cancel`,
      `POST ${S}/messages`,
      `POST ${S}/messages/:id/feedback`,
      `POST ${S}/messages/:id/retry`,
    ]);
  },
);
