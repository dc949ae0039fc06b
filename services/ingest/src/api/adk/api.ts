// Google ADK's REST API, in the shapes of its Python server.
import { REFUSALS, Refusal } from '@recado/contracts';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ApiContext, Router } from '../context.ts';
import { withoutCredentials } from './credentials.ts';
import { allowLocalPages } from './local-pages.ts';
import { runRoutes } from './run.ts';
import { sessionRoutes } from './sessions.ts';

/** The release of ADK whose server this one follows. */
const ADK_VERSION = '2.6.0';

/** Needs a Fastify scope of its own, since it sets an error handler and CORS. */
export async function adkApi(scope: Router, api: ApiContext): Promise<void> {
  // ADK publishes the OpenAPI document of these routes, so they stay out of Recado's.
  scope.addHook('onRoute', (route) => {
    route.schema = { ...route.schema, hide: true };
  });
  scope.setErrorHandler(refuse);
  scope.addHook('preSerialization', async (_request, _reply, payload) => withoutCredentials(payload));
  allowLocalPages(scope, ['/health', '/version', '/list-apps', '/run', '/run_sse', '/apps/*']);

  scope.get('/health', async () => ({ status: 'ok' }));

  await scope.register(async (router: Router) => {
    router.addHook('onRequest', api.keys.anyKeyGuard);
    router.get('/version', async () => ({
      version: ADK_VERSION,
      language: 'typescript',
      language_version: process.versions.node,
    }));
    router.get(
      '/list-apps',
      { schema: { querystring: z.object({ detailed: z.stringbool().default(false) }) } },
      async (request) => {
        const apps = api.apps.names().filter((app) => api.keys.opens(request, app));
        return request.query.detailed ? { apps: apps.map(describeApp) } : apps;
      },
    );
    runRoutes(router, api);
  });
  await scope.register(async (router: Router) => {
    router.addHook('onRequest', api.keys.guard);
    sessionRoutes(router, api);
  });
}

/** ADK's `language` is `python` or `yaml`. With `yaml`, its web UI would offer to edit the agent. */
function describeApp(name: string): object {
  return { name, rootAgentName: name, description: '', language: 'python', isComputerUse: false };
}

/** Any other error goes on to the server's handler, whose problem JSON has a `detail` too. */
function refuse(error: FastifyError, _request: FastifyRequest, reply: FastifyReply): void {
  if (error instanceof Refusal) {
    if (error.retryAfterSeconds) reply.header('retry-after', error.retryAfterSeconds);
    reply.code(REFUSALS[error.code].status).send({ detail: error.message });
  } else if (error.validationContext) {
    const fault = { loc: [error.validationContext], msg: error.message, type: 'value_error' };
    reply.code(422).send({ detail: [fault] });
  } else {
    throw error;
  }
}
