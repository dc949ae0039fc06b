// The HTTP servers of a process: the API where it runs ingest, and the health routes on OPS_PORT.
import type { ServiceName } from '@recado/contracts';
import type { RunningService } from '@recado/platform';
import { requireFreePort, requireKeyBeyondLoopback } from '@recado/platform/http/address';
import { type Servers, serverChecks } from './servers.ts';
import type { Plan } from './start.ts';

export async function checkDoors({ names, settings }: Plan): Promise<void> {
  const { HOST, PORT, OPS_PORT, RECADO_API_KEYS } = settings;
  if (OPS_PORT !== undefined) await requireFreePort(HOST, OPS_PORT, 'OPS_PORT');
  if (!names.includes('ingest')) return;
  requireKeyBeyondLoopback(HOST, RECADO_API_KEYS, 'RECADO_API_KEYS');
  await requireFreePort(HOST, PORT, 'PORT');
}

/** Returns the URL of the API, if this process has it. */
export async function openDoors(
  { config, settings, log, stack }: Plan,
  running: Partial<Record<ServiceName, RunningService>>,
  servers: Servers,
): Promise<string | undefined> {
  const { HOST: host, PORT, OPS_PORT, RECADO_API_KEYS: keys, RECADO_ADMIN_KEY: adminKey } = settings;
  const checks: RunningService['checks'] = Object.assign(
    serverChecks(servers),
    ...Object.values(running).map((service) => service.checks),
  );

  if (OPS_PORT !== undefined) {
    const ops = (await import('@recado/platform/http/server')).createServer(log);
    (await import('@recado/platform/http/health')).healthRoutes(ops, checks);
    stack.defer(() => ops.close());
    await ops.listen({ host, port: OPS_PORT });
  }
  if (!running.ingest) return undefined;

  const { createApi, loadConfiguredKnowledge, openChannels } = await import('@recado/ingest');
  for (const [name, app] of Object.entries(config.apps))
    await loadConfiguredKnowledge(running.ingest, name, app.knowledge ?? []);
  const channels = await openChannels(config.apps);
  const api = await createApi(running.ingest, {
    apps: Object.keys(config.apps),
    channels,
    limits: {
      maxBacklog: settings.RECADO_MAX_BACKLOG,
      messagesPerMinute: settings.RECADO_MESSAGES_PER_MINUTE,
    },
    keys,
    adminKey,
    checks,
  });
  stack.defer(() => api.close());
  return api.listen({ host, port: PORT });
}
