// The HTTP servers of a process: the API, the dashboard, and the health routes on OPS_PORT.
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { OidcSettings } from '@recado/dashboard';
import { type Checks, StartupError } from '@recado/platform';
import { forward } from '@recado/platform/http/forward';
import { closedGuard, type Guard, guard, isLoopback } from '@recado/platform/http/guard';
import { messageOf } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import { everyApiKey } from '../config/keys.ts';
import type { Settings } from '../config/settings.ts';
import type { Plan, Setup } from './setup.ts';

/**
 * Cloud Run, which sets K_SERVICE, wants every service to listen on PORT. Elsewhere PORT stays the API's, since
 * processes on one machine may share their settings.
 */
export function withCloudRunPort(
  environment: NodeJS.ProcessEnv,
  { names, withDashboard }: Pick<Plan, 'names' | 'withDashboard'>,
): NodeJS.ProcessEnv {
  if (!environment.K_SERVICE || names.includes('ingest')) return environment;
  return { [withDashboard ? 'DASHBOARD_PORT' : 'OPS_PORT']: environment.PORT, ...environment };
}

/** Throws one error that names every missing key. */
export function checkKeys({ names, withDashboard, config, settings, announce }: Plan): void {
  const { HOST, RECADO_ADMIN_KEY } = settings;
  const withApi = names.includes('ingest');
  const hasApiKeys = everyApiKey(config, settings).length > 0;
  const lacksAdminKey = withDashboard && !RECADO_ADMIN_KEY;
  const missing = [
    ...(lacksAdminKey ? ['RECADO_ADMIN_KEY'] : []),
    ...(withApi && !hasApiKeys ? ['RECADO_API_KEYS'] : []),
  ];
  if (missing.length > 0 && !isLoopback(HOST))
    throw new StartupError(`HOST ${HOST} is not loopback, so ${missing.join(' and ')} must be set.`);
  if (withDashboard) oidcSettings(settings);
  if (lacksAdminKey && hasApiKeys)
    announce('The API has keys, so the dashboard stays closed until RECADO_ADMIN_KEY is set too.');
}

/** Throws if only some of them are set. */
export function oidcSettings(settings: Settings): OidcSettings | undefined {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret } = settings;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret };
  if (!issuer && !clientId && !clientSecret) return undefined;
  const names = ['OIDC_ISSUER', 'OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET'] as const;
  throw new StartupError(
    `To sign in through OIDC, set ${names.filter((name) => !settings[name]).join(' and ')} too.`,
  );
}

export const isDashboardOnApiPort = ({ names, withDashboard, settings }: Plan): boolean =>
  withDashboard && names.includes('ingest') && settings.DASHBOARD_PATH !== undefined;

/** The dashboard stays a server of its own, with its own guard and headers. The API only hands it the requests. */
export async function mountDashboard(
  api: FastifyInstance,
  dashboard: FastifyInstance,
  path: string,
): Promise<void> {
  await dashboard.ready();
  // The dashboard's streams are on the API's connections, so the API would wait for them.
  api.addHook('preClose', () => dashboard.close());
  forward(api, path, async () => dashboard);
}

export async function checkPorts(plan: Plan): Promise<void> {
  const { HOST, PORT, DASHBOARD_PORT, OPS_PORT } = plan.settings;
  const withApi = plan.names.includes('ingest');
  const withDashboardPort = plan.withDashboard && !isDashboardOnApiPort(plan);
  if (withApi && withDashboardPort && PORT !== 0 && PORT === DASHBOARD_PORT)
    throw new StartupError(
      `PORT and DASHBOARD_PORT are both ${PORT}. Set one of them to another port, or set DASHBOARD_PATH.`,
    );

  if (OPS_PORT !== undefined) await requireFreePort(HOST, OPS_PORT, 'OPS_PORT');
  if (withApi) await requireFreePort(HOST, PORT, 'PORT');
  if (withDashboardPort) await requireFreePort(HOST, DASHBOARD_PORT, 'DASHBOARD_PORT');
}

export async function startHealthServer({ settings, log, stack }: Setup, checks: Checks): Promise<void> {
  if (settings.OPS_PORT === undefined) return;
  const server = (await import('@recado/platform/http/server')).createServer(log);
  (await import('@recado/platform/http/health')).healthRoutes(server, checks, opsMetricsGuard(settings));
  stack.defer(() => server.close());
  await server.listen({ host: settings.HOST, port: settings.OPS_PORT });
}

/** OPS_PORT is for a private network, and needs no key. But a hosted platform publishes whatever listens on PORT. */
function opsMetricsGuard({ OPS_PORT, PORT, RECADO_ADMIN_KEY }: Settings): Guard {
  if (OPS_PORT !== PORT) return async () => {};
  return RECADO_ADMIN_KEY ? guard([RECADO_ADMIN_KEY], 'RECADO_ADMIN_KEY') : closedGuard;
}

/** Tries the port before any service starts, since a process that is about to fail should take no work. */
async function requireFreePort(host: string, port: number, setting: string): Promise<void> {
  const probe = createServer();
  await once(probe.listen({ host, port }), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new StartupError(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is already in use. Stop what is using it, or set ${setting} to another port.`
        : `Cannot listen on HOST ${host} and ${setting} ${port}: ${messageOf(error)}`,
    );
  });
  probe.close();
}
