import { setFlagsFromString } from 'node:v8';
import { SERVICES, type ServiceName } from '@recado/contracts';
import { createLog } from '@recado/platform';
import { addressesFor, allServices, leftOutWarning } from '../compose/addresses.ts';
import { appsIn } from '../compose/apps.ts';
import { startHealthServer, withCloudRunPort } from '../compose/http.ts';
import { processLifetime } from '../compose/process.ts';
import { realServers } from '../compose/real-servers.ts';
import { prepareProcess, prepareServices, startServices } from '../compose/start.ts';
import { findConfig, loadConfig } from '../config/load.ts';
import { readSettings } from '../config/settings.ts';

export async function serve(chosen: (ServiceName | 'dashboard' | 'all')[]): Promise<void> {
  // By default V8 lets a busy heap grow to four times its live size before it collects. This limits that.
  setFlagsFromString('--heap-growing-percent=50');
  const isChosen = (name: ServiceName | 'dashboard'): boolean =>
    chosen.includes(name) || chosen.includes('all');
  const wanted = SERVICES.filter(isChosen);
  const withDashboard = isChosen('dashboard');
  const settings = readSettings(withCloudRunPort(process.env, { names: wanted, withDashboard }));
  const names = wanted.filter((name) => chosen.includes(name) || allServices(settings).includes(name));
  const addresses = addressesFor(names, settings);
  const needsApps = names.some((name) => ['ingest', 'agent', 'reports'].includes(name));
  const config = (await (needsApps ? loadConfig : findConfig)(settings.RECADO_CONFIG)) ?? { apps: {} };
  const log = createLog(settings.LOG_LEVEL ?? 'info');
  const { stack } = processLifetime(log);

  const warnings = wanted.filter((name) => !names.includes(name)).map(leftOutWarning);
  const announce = (warning: string): unknown => warnings.unshift(warning);
  const plan = {
    names,
    withDashboard,
    config,
    apps: appsIn(config, settings),
    settings,
    log,
    stack,
    keysOptional: false,
    announce,
  };
  const prepared = await prepareServices(plan);
  await prepareProcess(plan);
  const running = await startServices(plan, prepared, await realServers(addresses, plan));
  const api = await running.api?.listen({ host: settings.HOST, port: settings.PORT });
  await startHealthServer(plan, running.checks);
  const dashboard = await running.dashboard?.listen({ host: settings.HOST, port: settings.DASHBOARD_PORT });

  for (const warning of warnings) log.warn(warning);
  if (withDashboard) console.log(`The dashboard is at ${dashboard ?? api}${settings.DASHBOARD_PATH ?? ''}`);
  console.log(`Recado is ready${api ? ` at ${api}` : ''}, running ${chosen.join(', ')}`);
}
