import type { ServiceName, Workload } from '@recado/contracts';
import { sql } from './database/sql.ts';
import { type Checks, Stack } from './lifecycle.ts';
import { serveOperations } from './operations/serve.ts';
import { readWorkload } from './operations/workload.ts';
import type { Resources, ServiceContext, ServiceDefinition } from './work/definition.ts';
import { startWork } from './work/start.ts';

export interface RunningService extends ServiceContext {
  /** For the servers that this service alone uses. */
  checks: Checks;
  workload(): Promise<Workload>;
  stop(): Promise<void>;
}

export async function startService<Service extends ServiceName>(
  definition: ServiceDefinition<Service>,
  resources: Resources,
): Promise<RunningService> {
  const stack = new Stack();
  const runtime = await startWork(definition, resources, stack);
  serveOperations(runtime, resources.concurrency, stack, definition.reviseForReplay);
  return {
    ...runtime,
    checks: { [`${definition.name} database`]: () => runtime.db.run(sql`select 1`) },
    workload: () => readWorkload(runtime),
    stop: () => stack.stop(),
  };
}
