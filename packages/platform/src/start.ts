import type { ServiceName, Workload } from '@recado/contracts';
import { migrate } from './database/schema.ts';
import { type Checks, Stack } from './lifecycle.ts';
import { catchUp, horizonOf } from './operations/catch-up.ts';
import { serveOperations } from './operations/serve.ts';
import { readWorkload } from './operations/workload.ts';
import type { Resources, ServiceContext, ServiceDefinition } from './work/definition.ts';
import { queuePeriodicJob } from './work/periodic.ts';
import { startWork } from './work/start.ts';
import { workMigrations } from './work/tables.ts';

export interface RunningService extends ServiceContext {
  /** For the servers that this service alone uses. */
  checks: Checks;
  workload(): Promise<Workload>;
  /** Finds the work that time has made due, without waiting for the sweep. */
  queuePeriodicJobs(): Promise<unknown>;
  stop(): Promise<void>;
}

export async function startService<Service extends ServiceName>(
  definition: ServiceDefinition<Service>,
  resources: Resources,
): Promise<RunningService> {
  const stack = new Stack();
  await migrate(resources.db, definition.name, {
    ...workMigrations(definition.name),
    ...definition.migrations,
  });
  const horizon = await horizonOf(resources.db, definition.name);
  const runtime = await startWork(definition, resources, stack);
  if (horizon) stack.defer(catchUp(runtime, horizon));
  serveOperations(runtime, resources.concurrency, stack);
  return {
    ...runtime,
    checks: {
      [`${definition.name} database`]: () => runtime.db.check(),
      [`disk space for the ${definition.name} database`]: () => runtime.db.checkDisk(),
    },
    workload: () => readWorkload(runtime),
    queuePeriodicJobs: () =>
      Promise.all(
        Object.entries(runtime.periodicJobs).map(([name, chore]) => queuePeriodicJob(runtime, name, chore)),
      ),
    stop: () => stack.stop(),
  };
}
