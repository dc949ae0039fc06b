// The composition root.
import { SERVICES, type ServiceName } from '@recado/contracts';
import {
  DEFAULT_TIMING,
  type Log,
  type RunningService,
  type ServiceDefinition,
  type Stack,
  startService,
} from '@recado/platform';
import { DEFINITIONS, type Setup } from './definitions.ts';
import { checkDoors, openDoors } from './doors.ts';
import { type Servers, upperCase } from './servers.ts';

export interface Plan extends Setup {
  names: readonly ServiceName[];
  log: Log;
  openServers(): Promise<Servers>;
}

/** Starts the named services, downstream first, and then the doors. Returns the API's URL if ingest is among them. */
export async function startRecado(plan: Plan, stack: Stack): Promise<string | undefined> {
  const { settings, log } = plan;
  const definitions: ServiceDefinition<ServiceName>[] = [];
  for (const name of SERVICES.toReversed()) {
    if (plan.names.includes(name))
      definitions.push((await DEFINITIONS[name](plan)) as ServiceDefinition<ServiceName>);
  }

  const { database, ...servers } = await plan.openServers();
  await checkDoors(plan);

  const running: Partial<Record<ServiceName, RunningService>> = {};
  for (const definition of definitions) {
    const db = await database(definition.name);
    const concurrency = settings[`${upperCase(definition.name)}_CONCURRENCY`];
    const service = await startService(definition, {
      ...servers,
      db,
      concurrency,
      timing: DEFAULT_TIMING,
      log,
    });
    stack.defer(service.stop);
    running[definition.name] = service;
  }

  return openDoors(plan, running, stack);
}
