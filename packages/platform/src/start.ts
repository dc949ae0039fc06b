import type { ServiceName, Workload } from '@recado/contracts';
import type { Database } from './database/database.ts';
import { migrate } from './database/schema.ts';
import { type Checks, Stack } from './lifecycle.ts';
import { CatchUp } from './operations/catch-up.ts';
import { serveOperations } from './operations/serve.ts';
import { readWorkload } from './operations/workload.ts';
import { platformMigrations } from './store/migrations.ts';
import type { Resources, ServiceContext, ServiceDefinition } from './work/definition.ts';
import { queuePeriodicJob } from './work/periodic.ts';
import { createRuntime, startWork } from './work/start.ts';

export interface RunningService extends ServiceContext {
  /** For the servers that this service alone uses. */
  checks: Checks;
  workload(): Promise<Workload>;
  /** Finds the work that time has made due, without waiting for the sweep. */
  queuePeriodicJobs(): Promise<unknown>;
  stop(): Promise<void>;
}

export const migrateService = (
  { name, migrations }: Pick<ServiceDefinition<ServiceName>, 'name' | 'migrations'>,
  db: Database,
): Promise<void> => migrate(db, name, { ...platformMigrations(name), ...migrations });

export async function startService<Service extends ServiceName>(
  definition: ServiceDefinition<Service>,
  resources: Resources,
): Promise<RunningService> {
  const stack = new Stack();
  await migrateService(definition, resources.db);
  const created = createRuntime(definition, resources);
  const runtime = { ...created, catchUp: new CatchUp(created, definition.beyondReplay) };
  const stopCatchingUp = await runtime.catchUp.start();
  await startWork(runtime, resources, stack);
  stack.defer(stopCatchingUp);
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
        Object.entries(runtime.periodicJobs).map(([name, job]) => queuePeriodicJob(runtime, name, job)),
      ),
    stop: () => stack.stop(),
  };
}
