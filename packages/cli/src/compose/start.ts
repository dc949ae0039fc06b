// The composition root.
import { SERVICES, type ServiceName } from '@recado/contracts';
import { DEFAULT_TIMING, type RunningService, startService } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { checkDoors, openHealthDoor } from './doors.ts';
import { type Servers, upperCase } from './servers.ts';
import { openDashboard } from './services/dashboard.ts';
import type { Prepared, Setup } from './setup.ts';
import { exportTraces } from './traces.ts';

export interface Plan extends Setup {
  names: readonly ServiceName[];
  withDashboard: boolean;
  openServers(): Promise<Servers>;
}

/** A process imports only the services that it runs. */
const MODULES: Record<ServiceName, () => Promise<{ prepare(setup: Setup): Promise<unknown> }>> = {
  ingest: () => import('./services/ingest.ts'),
  agent: () => import('./services/agent.ts'),
  memory: () => import('./services/memory.ts'),
  embedding: () => import('./services/embedding.ts'),
};

/** Starts the named services, downstream first, and then the doors. Returns the URLs of those that it opened. */
export async function startRecado(plan: Plan): Promise<{ api?: string; dashboard?: string }> {
  const { names, settings, stack } = plan;
  const services: Prepared<ServiceName>[] = [];
  for (const name of SERVICES.toReversed().filter((name) => names.includes(name))) {
    const { prepare } = await MODULES[name]();
    services.push((await prepare(plan)) as Prepared<ServiceName>);
  }
  await checkDoors(plan);
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT)
    stack.defer(await exportTraces(names.length === 1 ? `recado-${names[0]}` : 'recado'));

  const servers = await plan.openServers();
  const checks = { ...servers.checks };
  let api: string | undefined;
  for (const service of services) {
    const running = await start(plan, service, servers);
    Object.assign(checks, running.checks);
    api ??= await service.openApi?.(running, checks);
  }
  await openHealthDoor(plan, checks);
  return { api, dashboard: plan.withDashboard ? await openDashboard(plan, servers) : undefined };
}

async function start(
  { settings, log, stack }: Setup,
  { definition }: Prepared<ServiceName>,
  { database, urlOf, transport, queues, alone }: Servers,
): Promise<RunningService> {
  const running = await startService(definition, {
    transport,
    queues,
    alone,
    db: database(definition.name),
    keeperUrl: definition.name === 'agent' ? urlOf?.('agent') : undefined,
    concurrency: settings[`${upperCase(definition.name)}_CONCURRENCY`],
    timing: { ...DEFAULT_TIMING, retentionMs: settings.RECADO_REPLAY_DAYS * DAY_MS },
    log,
  });
  stack.defer(running.stop);
  return running;
}
