import { type Person, REFUSALS, Refusal } from '@recado/contracts';
import { type Checks, type Log, Operator, PingingBus, type Resources } from '@recado/platform';
import { auditRequests } from '@recado/platform/http/audit';
import { forward } from '@recado/platform/http/forward';
import { healthRoutes } from '@recado/platform/http/health';
import { operatorRoutes } from '@recado/platform/http/operator-routes';
import { requireOwnApp } from '@recado/platform/http/roles';
import { createServer } from '@recado/platform/http/server';
import { type JobData, QUEUE_NAMES } from '@recado/platform/work/jobs';
import type { Queue } from 'bullmq';
import type { FastifyInstance } from 'fastify';
import { findJobs, JobFilter } from '../views/jobs.ts';
import { Access, type Keys } from './access.ts';
import { appRoutes } from './app-routes.ts';
import { byRole } from './declare.ts';
import { inboxRoutes } from './inbox-routes.ts';
import { knowledgeRoutes } from './knowledge-routes.ts';
import type { OidcSettings } from './oidc.ts';
import { outreachRoutes } from './outreach-routes.ts';
import { assetRoutes, PAGE_POLICY, sendDocument } from './pages.ts';
import { reportRoutes } from './report-routes.ts';
import { pageRoutes } from './routes.ts';
import { signInRoutes } from './sign-in.ts';
import { staffRoutes } from './staff-routes.ts';
import { streamRoute } from './stream.ts';

interface DashboardOptions extends Keys, Pick<Resources, 'transport' | 'queues'> {
  /** The path that the pages and their routes are under, such as `/dashboard`. By default they are at the root. */
  basePath?: string;
  oidc?: OidcSettings;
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
  const bus = new PingingBus(options.transport, log);
  const server = createServer(log);
  server.addHook('onRequest', async (_request, reply) => void reply.raw.setHeaders(HEADERS));
  server.addHook('onClose', async () => bus.stop());
  const access = new Access(server, options, bus);
  auditRequests(server, (entry) => bus.ask('audit.record', entry), log);
  healthRoutes(server, options.checks, access.guard);
  await server.register((scope) => dashboardRoutes(scope, access, bus, { ...options, log }), {
    prefix: options.basePath,
  });
  return server;
}

async function dashboardRoutes(
  server: FastifyInstance,
  access: Access,
  bus: PingingBus,
  options: DashboardOptions,
): Promise<void> {
  assetRoutes(server);
  const { oidc, log } = options;
  signInRoutes(server, access, bus, log);
  server.get('/api/sign-in', async () => ({ provider: oidc && new URL(oidc.issuer).host }));
  if (oidc) (await import('./oidc.ts')).oidcRoutes(server, oidc, bus, log);

  await server.register(async (guarded) => {
    guarded.addHook('onRequest', access.guard);
    guarded.addHook('preValidation', async (request) => requireOwnApp(request, request.person as Person));
    // A browser whose person is not known is given the document, which asks who they are.
    guarded.setErrorHandler((error, { headers, person }, reply) => {
      const isUnknown = error instanceof Refusal && !person && error.code !== 'foreign-origin';
      if (!isUnknown || !headers.accept?.includes('text/html')) throw error;
      return sendDocument(reply.code(REFUSALS[error.code].status), server.prefix);
    });

    byRole(guarded).staff.get('/', { acrossApps: true }, (_, { reply }) =>
      sendDocument(reply, server.prefix),
    );
    pageRoutes(guarded, bus);
    staffRoutes(guarded, bus, options);
    appRoutes(guarded, bus);
    inboxRoutes(guarded, bus);
    knowledgeRoutes(guarded, bus);
    outreachRoutes(guarded, bus);
    reportRoutes(guarded, bus);
    streamRoute(guarded, bus);
    operatorRoutes(guarded, new Operator(bus));
    await guarded.register(async (scope) => queueRoutes(scope, options));
  });
}

const QUEUES = '/queues';

/** The queues and Bull Board are opened when first asked for, which keeps them out of every start. */
function queueRoutes(server: FastifyInstance, { queues: backend, log }: DashboardOptions): void {
  let opened: Queue<JobData>[] | undefined;
  const queues = (): Queue<JobData>[] => {
    opened ??= Object.values(QUEUE_NAMES).map((name) =>
      backend.queue(name).on('error', (err) => log.debug({ err }, 'a queue failed')),
    );
    return opened;
  };
  let board: Promise<FastifyInstance> | undefined;
  server.addHook('onClose', async () => {
    await Promise.all([(await board)?.close(), ...(opened ?? []).map((queue) => queue.close())]);
  });

  server.get<{ Querystring: JobFilter }>('/api/jobs', { schema: { querystring: JobFilter } }, ({ query }) =>
    findJobs(queues(), query),
  );

  server.addHook('onRequest', async (request) => {
    // A job's id begins with its user's key, which must not outlive an erasure.
    const target = /\/api\/queues\/([^?]{1,200})/.exec(request.url)?.[1]?.replace(/[\da-f]{32}[^/]*/, 'job');
    if (!['GET', 'HEAD'].includes(request.method)) request.audited = { action: 'queue.changed', target };
  });
  forward(server, QUEUES, () => {
    board ??= import('./bull-board.ts').then((module) =>
      module.createBullBoardServer(server.prefix, QUEUES, queues(), log),
    );
    return board;
  });
}
