// What every service is: a database with a store, a receiver, a queue with its worker, and a sweep.
import { problem, type QueryName, type ServiceName } from '@recado/contracts';
import { Bus } from '../bus/bus.ts';
import type { Stack } from '../lifecycle.ts';
import { Backlog } from '../store/backlog.ts';
import { Store } from '../store/store.ts';
import { platformTables } from '../store/tables.ts';
import { Admission } from './admission.ts';
import type { FactHandler, Handlers, Resources, Runtime, ServiceDefinition } from './definition.ts';
import { Demand } from './demand.ts';
import { Jobs, QUEUE_NAMES } from './jobs.ts';
import { fetchingPayloads } from './large-facts.ts';
import { isShortOfMemory } from './memory.ts';
import { appPart, Outages } from './outages.ts';
import { receiver } from './receive.ts';
import { expiryJobs } from './retention.ts';
import { PermanentFailure, RetryLater } from './settle.ts';
import { Spending } from './spending.ts';
import { startSweep } from './sweep.ts';
import { startWorker } from './worker.ts';

export function createRuntime<Service extends ServiceName>(
  definition: ServiceDefinition<Service>,
  resources: Resources,
): Runtime {
  const { name: service, partsOf = () => [], references = {}, publishIf = {}, problems = [] } = definition;
  const tables = [...platformTables(service), ...definition.tables];
  const { db, transport, queues, timing, concurrency, apps } = resources;
  const log = resources.log.child({ service });

  const queue = queues.queue(QUEUE_NAMES[service]);
  const backlog = new Backlog(service);
  const demand = new Demand(concurrency);
  const jobs = new Jobs(queue, { db, backlog, demand, leaseMs: timing.leaseMs, log });
  const bus = new Bus(transport, log);
  queue.on('error', jobs.failed);
  const store = new Store({ service, db, bus, jobs, log, tables, references, publishIf });
  const outages = new Outages(service, db, log, timing.retryMs);
  const known = new Map(problems.map(({ kind, detail }) => [detail, problem(kind, detail, Date.now())]));
  const spending = new Spending(apps, { store, bus, log });
  const context = { apps, db, bus, store, jobs, log, outages, spending, problems: known };
  const { facts, queries, periodicJobs: ownJobs, findProblems } = definition.behaviour(context);
  const periodicJobs = { ...ownJobs, ...expiryJobs(service, tables, context) };

  const everyServiceHandles: { [Name in 'user.erased' | 'periodic.due']: FactHandler<Name> } = {
    // The arrival of the new generation has already erased the user's rows.
    'user.erased': {
      async run({ data }) {
        const isErased = await jobs.erase(data.owner).catch(() => false);
        if (!isErased) throw new RetryLater('Not all of the jobs could be removed yet', timing.retryMs);
      },
    },
    'periodic.due': {
      run: (task) =>
        periodicJobs[task.data.job]?.run(task) ??
        Promise.reject(new PermanentFailure('There is no such periodic job')),
      commitsInBatches: ({ job = '' }) => periodicJobs[job]?.commitsInBatches ?? false,
    },
  };
  return {
    ...context,
    service,
    timing,
    admission: new Admission(concurrency, isShortOfMemory),
    backlog,
    demand,
    progress: { finishedAt: 0 },
    tables,
    partsOf,
    periodicJobs,
    queries,
    findProblems,
    handlers: { ...facts, ...everyServiceHandles } as Handlers,
  };
}

export async function startWork(runtime: Runtime, resources: Resources, stack: Stack): Promise<void> {
  const { service, db, bus, store, queries, jobs } = runtime;
  const { transport, queues } = resources;
  const { queue } = jobs;
  await queue.waitUntilReady();
  if (resources.alone) {
    await store.leases.breakAll(db);
    for (const job of await queue.getActive()) await job.moveToWait('0');
  }
  stack.defer(
    runtime.apps.watch((app) => {
      runtime.outages.provide(app, runtime.apps.get(app) ? [appPart(app), ...runtime.partsOf(app)] : []);
      runtime.problems.delete(appPart(app));
    }),
  );
  // This ends the waits for the parts of the config that this copy has, before it reports itself ready.
  await runtime.outages.probeTimes();
  stack.defer(() => queue.close());
  stack.defer(store.outbox.listenForReceipts());
  stack.defer(() => store.measurements.stop());
  stack.defer(startWorker(runtime, resources));
  stack.defer(transport.consume(service, fetchingPayloads(runtime, receiver(runtime))));
  stack.defer(startSweep(runtime, queues));
  for (const [query, handle] of Object.entries(queries))
    stack.defer(bus.answer(query as QueryName, handle as never));
}
