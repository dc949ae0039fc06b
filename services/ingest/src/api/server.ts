import swagger from '@fastify/swagger';
import type { Checks, RunningService } from '@recado/platform';
import { auditRequests } from '@recado/platform/http/audit';
import { healthRoutes } from '@recado/platform/http/health';
import { createServer } from '@recado/platform/http/server';
import { DAY_MS } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { auditRecorder } from '../audit/index.ts';
import type { OpenChannels } from '../channels/open.ts';
import { channelRoutes } from '../channels/routes.ts';
import { type LimitSettings, Limits } from '../inputs/limits.ts';
import { UserTokens } from '../users/tokens.ts';
import { VisitorLimits } from '../visitors/index.ts';
import { adkApi } from './adk/api.ts';
import { chatRoutes } from './ai-sdk/routes.ts';
import { admitTokens, allowOrigins } from './browser.ts';
import type { ApiContext, Router } from './context.ts';
import { refuseDeletedApps } from './deleted-apps.ts';
import { LogPoller } from './follow/log-poller.ts';
import { followApps } from './fresh-apps.ts';
import { type ApiKeys, Keys } from './keys.ts';
import { mcpRoutes } from './mcp/routes.ts';
import { adminRoutes } from './native/admin.ts';
import { appRoutes } from './native/apps.ts';
import { adminAuditRoute, appAuditRoute } from './native/audit.ts';
import { eventRoutes } from './native/events.ts';
import { fileRoutes } from './native/files.ts';
import { handoffRoutes } from './native/handoffs.ts';
import { identityRoutes } from './native/identities.ts';
import { knowledgeRoutes } from './native/knowledge.ts';
import { memoryRoutes } from './native/memory.ts';
import { messageRoutes } from './native/messages.ts';
import { outreachRoutes } from './native/outreach.ts';
import { portabilityRoutes } from './native/portability.ts';
import { reportRoute } from './native/report.ts';
import { sessionRoutes } from './native/sessions.ts';
import { staffRoutes } from './native/staff.ts';
import { streamRoutes } from './native/stream.ts';
import { tokenRoutes } from './native/tokens.ts';
import { visitorRoute } from './native/visitors.ts';
import { callbackRoute, waitRoutes } from './native/waits.ts';
import { openaiApi } from './openai/api.ts';
import { Status, statusReader } from './status.ts';
import { resolveUserNames } from './user-names.ts';
import { widgetRoutes } from './widget.ts';
import { WriteQueue } from './write-queue.ts';

interface ApiOptions {
  channels: OpenChannels;
  limits: LimitSettings;
  keys: ApiKeys;
  adminKey: string | undefined;
  trustedProxies?: string[];
  checks: Checks;
}

export async function createApi(
  ingest: RunningService,
  { channels, limits, keys, adminKey, trustedProxies, checks }: ApiOptions,
): Promise<FastifyInstance> {
  const server = createServer(ingest.log, trustedProxies);
  const tokens = new UserTokens(ingest);
  const api: ApiContext = {
    ...ingest,
    channels,
    limits: new Limits(limits),
    keys: new Keys(keys, adminKey, server, ingest),
    tokens,
    visitorLimits: new VisitorLimits(ingest, tokens),
    logPoller: new LogPoller(ingest),
    writes: new WriteQueue(),
    signalFor: requestSignals(server),
  };
  server.addHook('onClose', async () => api.logPoller.stop());

  followApps(server, ingest.apps);
  await allowOrigins(server, ingest.apps);
  admitTokens(server, api);
  refuseDeletedApps(server, ingest.apps);
  resolveUserNames(server, ingest.db);
  auditRequests(server, auditRecorder(ingest), ingest.log);
  healthRoutes(server, checks, api.keys.metricsGuard);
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

  await server.register((scope: Router) => adkApi(scope, api));
  await server.register((scope: Router) => openaiApi(scope, api));
  await server.register(async (router: Router) => {
    router.addHook('onRequest', api.keys.guard);
    for (const routes of [
      messageRoutes,
      waitRoutes,
      handoffRoutes,
      sessionRoutes,
      streamRoutes,
      chatRoutes,
      memoryRoutes,
      knowledgeRoutes,
      mcpRoutes,
      tokenRoutes,
      appAuditRoute,
      fileRoutes,
      identityRoutes,
      outreachRoutes,
      reportRoute,
      eventRoutes,
    ])
      routes(router, api);
    await router.register(async (scope: Router) => portabilityRoutes(scope, api));
    router.get(
      '/v1/status',
      { schema: { summary: 'What is wrong, and how much work is waiting', response: { 200: Status } } },
      statusReader(ingest),
    );
  });
  await server.register(async (router: Router) => {
    router.addHook('onRequest', api.keys.adminGuard);
    for (const routes of [adminRoutes, appRoutes, staffRoutes, adminAuditRoute]) routes(router, api);
  });
  await server.register(async (router: Router) => callbackRoute(router, api));
  await server.register(async (router: Router) => visitorRoute(router, api));
  await server.register(async (router: Router) => widgetRoutes(router, api));
  await server.register(async (scope) => channelRoutes(scope, ingest, channels));
  return server;
}

/** Aborts long polls and streams when the server closes, which would otherwise wait for them. */
function requestSignals(server: FastifyInstance): ApiContext['signalFor'] {
  const open = new Set<() => void>();
  server.addHook('preClose', async () => {
    for (const end of open) end();
  });
  return (reply, endsAt) => {
    const aborter = new AbortController();
    const end = (): void => {
      open.delete(end);
      clearTimeout(expiry);
      reply.raw.shouldKeepAlive = false;
      aborter.abort('ended');
    };
    const expiry = endsAt && setTimeout(end, Math.min(endsAt - Date.now(), DAY_MS));
    open.add(end);
    reply.raw.once('close', end);
    return aborter.signal;
  };
}
