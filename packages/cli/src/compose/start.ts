// The composition root.
import { SERVICES, type ServiceName } from '@recado/contracts';
import {
  Bus,
  type Checks,
  DEFAULT_TIMING,
  keepInStep,
  migrateService,
  type RunningService,
  sourceOnBus,
  startService,
} from '@recado/platform';
import { DAY_MS } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import { requireSecretKey } from './apps.ts';
import { checkKeys, checkPorts, isDashboardOnApiPort, mountDashboard } from './http.ts';
import { containTools } from './process.ts';
import { type Servers, upperCase } from './servers.ts';
import { dashboardOn } from './services/dashboard.ts';
import type { Plan, Prepared, Setup } from './setup.ts';
import { exportTraces } from './traces.ts';

/** A process imports only the services that it runs. */
const MODULES: Record<ServiceName, () => Promise<{ prepare(setup: Setup): Promise<unknown> }>> = {
  ingest: () => import('./services/ingest.ts'),
  agent: () => import('./services/agent.ts'),
  memory: () => import('./services/memory.ts'),
  embedding: () => import('./services/embedding.ts'),
  reports: () => import('./services/reports.ts'),
};

export interface Running {
  services: RunningService[];
  checks: Checks;
  /** Neither is listening yet. */
  api?: FastifyInstance;
  /** Unset if the API serves the dashboard. */
  dashboard?: FastifyInstance;
}

/** Checks all that the config and the settings ask for, and touches no server. Downstream services come first. */
export async function prepareServices(plan: Plan): Promise<Prepared<ServiceName>[]> {
  const services: Prepared<ServiceName>[] = [];
  for (const name of SERVICES.toReversed().filter((name) => plan.names.includes(name))) {
    const { prepare } = await MODULES[name]();
    services.push((await prepare(plan)) as Prepared<ServiceName>);
  }
  checkKeys(plan);
  if (!plan.keysOptional && plan.names.length > 0) requireSecretKey(plan.apps);
  return services;
}

/** What a process does once, before its first service starts. */
export async function prepareProcess(plan: Plan): Promise<void> {
  const { names, settings, log, stack } = plan;
  await checkPorts(plan);
  if (names.includes('agent')) await containTools(log);
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT)
    stack.defer(await exportTraces(names.length === 1 ? `recado-${names[0]}` : 'recado'));
}

export async function startServices(
  plan: Plan,
  prepared: Prepared<ServiceName>[],
  servers: Servers,
): Promise<Running> {
  const running: Running = { services: [], checks: { ...servers.checks } };
  if (prepared.length > 0) await connectApps(plan, prepared, servers);
  for (const one of prepared) {
    const service = await start(plan, one, servers);
    running.services.push(service);
    Object.assign(running.checks, service.checks);
    running.api ??= await one.createApi?.(service, running.checks, plan.stack);
  }
  if (!plan.withDashboard) return running;
  const dashboard = await dashboardOn(plan, servers);
  if (!isDashboardOnApiPort(plan)) return { ...running, dashboard };
  await mountDashboard(running.api as FastifyInstance, dashboard, plan.settings.DASHBOARD_PATH as string);
  return running;
}

async function start(
  { apps, settings, log, stack }: Setup,
  { definition }: Prepared<ServiceName>,
  { database, urlOf, transport, queues, alone }: Servers,
): Promise<RunningService> {
  const running = await startService(definition, {
    transport,
    queues,
    alone,
    db: database(definition.name),
    leaseRenewerUrl: definition.name === 'agent' ? urlOf?.('agent') : undefined,
    apps,
    concurrency: settings[`${upperCase(definition.name)}_CONCURRENCY`],
    timing: timingIn(settings),
    log,
  });
  stack.defer(running.stop);
  return running;
}

const timingIn = (settings: Setup['settings']): typeof DEFAULT_TIMING => ({
  ...DEFAULT_TIMING,
  retentionMs: settings.RECADO_REPLAY_DAYS * DAY_MS,
  ...settings.RECADO_TEST_TIMING,
});

/** Before any service takes work. The stored apps are read from ingest's database if ingest runs here, and else asked for. */
async function connectApps(
  { apps, settings, log, stack }: Setup,
  prepared: Prepared<ServiceName>[],
  servers: Servers,
): Promise<void> {
  const bus = new Bus(servers.transport, log);
  const { definition, appsIn } = prepared.find((one) => one.appsIn) ?? {};
  if (definition && appsIn) {
    const db = servers.database(definition.name);
    await migrateService(definition, db);
    await apps.connect(appsIn(db));
  } else if (apps.isDynamic) await apps.connect(sourceOnBus(bus));
  keepInStep(apps, bus, timingIn(settings).sweepMs, stack);
}
