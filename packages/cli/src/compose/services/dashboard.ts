import { StartupError } from '@recado/platform';
import { requireKeyBeyondLoopback } from '@recado/platform/http/address';
import { type Servers, serverChecks } from '../servers.ts';
import type { Plan } from '../start.ts';

/** Comes before the API's own checks, so that one line names every key that is missing. */
export function checkDashboardSettings({ names, settings, announce }: Plan): void {
  const { HOST, PORT, DASHBOARD_PORT, RECADO_ADMIN_KEY, RECADO_API_KEYS } = settings;
  const hasApi = names.includes('ingest');
  if (hasApi && PORT !== 0 && PORT === DASHBOARD_PORT)
    throw new StartupError(`PORT and DASHBOARD_PORT are both ${PORT}. Set one of them to another port.`);
  if (RECADO_ADMIN_KEY) return;

  const hasApiKeys = RECADO_API_KEYS.length > 0;
  requireKeyBeyondLoopback(
    HOST,
    [],
    `RECADO_ADMIN_KEY${hasApi && !hasApiKeys ? ' and RECADO_API_KEYS' : ''}`,
  );
  if (hasApiKeys)
    announce('The API has keys, so the dashboard stays closed until RECADO_ADMIN_KEY is set too.');
}

/** Returns its URL. */
export async function openDashboard({ settings, log, stack }: Plan, servers: Servers): Promise<string> {
  const { createDashboard } = await import('@recado/dashboard');
  const dashboard = await createDashboard({
    transport: servers.transport,
    queues: servers.queues,
    checks: serverChecks(servers),
    adminKey: settings.RECADO_ADMIN_KEY,
    apiKeys: settings.RECADO_API_KEYS,
    log,
  });
  stack.defer(() => dashboard.close());
  return dashboard.listen({ host: settings.HOST, port: settings.DASHBOARD_PORT });
}
