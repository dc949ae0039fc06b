import type { FastifyInstance } from 'fastify';
import { everyApiKey } from '../../config/keys.ts';
import { oidcSettings } from '../http.ts';
import type { Servers } from '../servers.ts';
import type { Setup } from '../setup.ts';

/** The server is not listening yet. */
export async function dashboardOn(
  { config, settings, log, stack }: Setup,
  servers: Servers,
): Promise<FastifyInstance> {
  const { createDashboard } = await import('@recado/dashboard');
  const dashboard = await createDashboard({
    transport: servers.transport,
    queues: servers.queues,
    checks: servers.checks,
    basePath: settings.DASHBOARD_PATH,
    adminKey: settings.RECADO_ADMIN_KEY,
    apiKeys: everyApiKey(config, settings),
    oidc: oidcSettings(settings),
    log,
  });
  stack.defer(() => dashboard.close());
  return dashboard;
}
