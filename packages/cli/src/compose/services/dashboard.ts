import type { Servers } from '../servers.ts';
import type { Setup } from '../setup.ts';

/** Returns its URL. */
export async function openDashboard({ settings, log, stack }: Setup, servers: Servers): Promise<string> {
  const { createDashboard } = await import('@recado/dashboard');
  const dashboard = await createDashboard({
    transport: servers.transport,
    queues: servers.queues,
    checks: servers.checks,
    adminKey: settings.RECADO_ADMIN_KEY,
    apiKeys: settings.RECADO_API_KEYS,
    log,
  });
  stack.defer(() => dashboard.close());
  return dashboard.listen({ host: settings.HOST, port: settings.DASHBOARD_PORT });
}
