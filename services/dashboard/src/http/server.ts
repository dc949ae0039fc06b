import { Refusal } from '@recado/contracts';
import { Bus, type Checks, type Log, Operator, type Resources } from '@recado/platform';
import { healthRoutes } from '@recado/platform/http/health';
import { operatorRoutes } from '@recado/platform/http/operator-routes';
import { createServer } from '@recado/platform/http/server';
import type { FastifyInstance } from 'fastify';
import { accessGuard, type Keys, signInRoutes } from './access.ts';
import { assetRoutes, PAGE_POLICY, sendDocument } from './pages.ts';
import { pageRoutes } from './routes.ts';

export interface DashboardOptions extends Keys, Pick<Resources, 'transport' | 'queues'> {
  checks: Checks;
  log: Log;
}

const HEADERS = new Map([
  ['content-security-policy', PAGE_POLICY],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

export async function createDashboard(options: DashboardOptions): Promise<FastifyInstance> {
  const log = options.log.child({ service: 'dashboard' });
  const bus = new Bus(options.transport, log);
  const server = createServer(log);
  server.addHook('onRequest', async (_request, reply) => void reply.raw.setHeaders(HEADERS));
  healthRoutes(server, options.checks);
  assetRoutes(server);
  signInRoutes(server, options);

  await server.register(async (guarded) => {
    guarded.addHook('onRequest', accessGuard(options));
    // A browser that has not signed in is given the document, which asks for the key.
    guarded.setErrorHandler((error, { headers }, reply) => {
      const isStranger = error instanceof Refusal && error.code === 'unauthorized';
      if (!isStranger || !headers.accept?.includes('text/html')) throw error;
      return sendDocument(reply.code(401));
    });

    guarded.get('/', async (_request, reply) => sendDocument(reply));
    pageRoutes(guarded, bus);
    operatorRoutes(guarded, new Operator(bus));
    queueRoutes(guarded, { ...options, log });
  });
  return server;
}

const QUEUES = '/queues';

/** Bull Board is loaded when it is first asked for, which keeps it out of every start. */
function queueRoutes(server: FastifyInstance, { queues, log }: DashboardOptions): void {
  let board: Promise<FastifyInstance> | undefined;
  server.addHook('onClose', async () => (await board)?.close());

  for (const url of [QUEUES, `${QUEUES}/*`]) {
    server.route({
      method: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      url,
      // The request is handed over here, before its body is read, and so never reaches the handler.
      async onRequest(request, reply) {
        board ??= import('./bull-board.ts').then((module) =>
          module.createBullBoardServer(QUEUES, queues, log),
        );
        const { routing } = await board;
        routing(request.raw, reply.hijack().raw);
      },
      handler() {},
    });
  }
}
