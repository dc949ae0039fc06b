// The composition root.
import { SERVICES, type ServiceName } from '@recado/contracts';
import {
  DEFAULT_TIMING,
  exportTraces,
  type RunningService,
  type ServiceDefinition,
  startService,
} from '@recado/platform';
import { requireFreePort } from '@recado/platform/http/address';
import { checkDoors, openDoors } from './doors.ts';
import { type Servers, upperCase } from './servers.ts';
import { checkDashboardSettings, openDashboard } from './services/dashboard.ts';
import type { Setup } from './setup.ts';

export interface Plan extends Setup {
  names: readonly ServiceName[];
  withDashboard: boolean;
  openServers(): Promise<Servers>;
}

/** A process imports only the services that it runs. */
const MODULES: Record<ServiceName, () => Promise<{ define(setup: Setup): Promise<unknown> }>> = {
  ingest: () => import('./services/ingest.ts'),
  agent: () => import('./services/agent.ts'),
  memory: () => import('./services/memory.ts'),
  embedding: () => import('./services/embedding.ts'),
};

/** Starts the named services, downstream first, and then the doors. Returns the URLs of those that it opened. */
export async function startRecado(plan: Plan): Promise<{ api?: string; dashboard?: string }> {
  const { settings, log, stack } = plan;
  const definitions: ServiceDefinition<ServiceName>[] = [];
  for (const name of SERVICES.toReversed()) {
    if (!plan.names.includes(name)) continue;
    const { define } = await MODULES[name]();
    definitions.push((await define(plan)) as ServiceDefinition<ServiceName>);
  }

  if (plan.withDashboard) checkDashboardSettings(plan);
  await checkDoors(plan);
  if (plan.withDashboard) await requireFreePort(settings.HOST, settings.DASHBOARD_PORT, 'DASHBOARD_PORT');
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    stack.defer(await exportTraces(plan.names.length === 1 ? `recado-${plan.names[0]}` : 'recado'));
  }

  const timing = { ...DEFAULT_TIMING, retentionMs: settings.RECADO_REPLAY_DAYS * 24 * 3_600_000 };
  const servers = await plan.openServers();
  const { database, ...shared } = servers;
  const running: Partial<Record<ServiceName, RunningService>> = {};
  for (const definition of definitions) {
    const db = await database(definition.name);
    const concurrency = settings[`${upperCase(definition.name)}_CONCURRENCY`];
    const service = await startService(definition, {
      ...shared,
      db,
      concurrency,
      timing,
      log,
    });
    stack.defer(service.stop);
    running[definition.name] = service;
  }

  const api = await openDoors(plan, running, servers);
  return { api, dashboard: plan.withDashboard ? await openDashboard(plan, servers) : undefined };
}
