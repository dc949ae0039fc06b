import swagger from '@fastify/swagger';
import type { Checks, RunningService } from '@recado/platform';
import { adminGuard, guard } from '@recado/platform/http/guard';
import { healthRoutes } from '@recado/platform/http/health';
import { createServer } from '@recado/platform/http/server';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { adkApi } from '../adk/api.ts';
import type { Channels } from '../channels/channel.ts';
import { channelRoutes } from '../channels/routes.ts';
import { type LimitSettings, Limits } from '../limits.ts';
import { readStatus, Status } from '../status.ts';
import { adminRoutes } from './admin.ts';
import { knowledgeRoutes } from './knowledge.ts';
import { memoryRoutes } from './memory.ts';
import { messageRoutes } from './messages.ts';
import { portabilityRoutes } from './portability.ts';
import type { Door, Router } from './route.ts';
import { sessionRoutes } from './sessions.ts';
import { streamRoutes } from './stream.ts';

export interface ApiOptions {
  apps: string[];
  channels: Channels;
  limits: LimitSettings;
  keys: string[];
  adminKey: string | undefined;
  checks: Checks;
}

export async function createApi(
  ingest: RunningService,
  { apps, channels, limits, keys, adminKey, checks }: ApiOptions,
): Promise<FastifyInstance> {
  const server = createServer(ingest.log);
  const door: Door = {
    ...ingest,
    apps: new Set(apps),
    channels,
    limits: new Limits(limits),
    signalFor: requestSignals(server),
  };

  healthRoutes(server, checks);
  await server.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Recado',
        version: '1',
        description: 'Errors are RFC 9457 problem JSON with a stable `type`.',
      },
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }],
    },
  });
  server.get('/openapi.json', { schema: { hide: true } }, async () => server.swagger());

  const apiGuard = guard(keys, 'RECADO_API_KEYS');
  await server.register((scope: Router) => adkApi(scope, door, apiGuard));
  await server.register(async (router: Router) => {
    router.addHook('onRequest', apiGuard);
    for (const routes of [messageRoutes, sessionRoutes, streamRoutes, memoryRoutes, knowledgeRoutes])
      routes(router, door);
    await router.register(async (scope: Router) => portabilityRoutes(scope, door));
    router.get(
      '/v1/status',
      { schema: { summary: 'How much work is waiting, and where', response: { 200: Status } } },
      () => readStatus(ingest),
    );
  });
  await server.register(async (router: Router) => {
    router.addHook('onRequest', adminGuard(adminKey, keys));
    adminRoutes(router, door);
  });
  await server.register(async (scope) => channelRoutes(scope, ingest, channels));
  return server;
}

/** Long waits and streams end when the server closes, or it would wait for them. */
function requestSignals(server: FastifyInstance): Door['signalFor'] {
  const open = new Set<() => void>();
  server.addHook('preClose', async () => {
    for (const end of open) end();
  });
  return (reply) => {
    const aborter = new AbortController();
    const end = (): void => {
      open.delete(end);
      reply.raw.shouldKeepAlive = false;
      aborter.abort('ended');
    };
    open.add(end);
    reply.raw.once('close', end);
    return aborter.signal;
  };
}
