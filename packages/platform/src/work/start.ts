// What every service is: a database with a store, a receiver, a queue with its worker, and a sweep.
import { problem, type QueryName, type ServiceName } from '@recado/contracts';
import { Bus } from '../bus/bus.ts';
import type { Stack } from '../lifecycle.ts';
import type { FactHandler, Handlers, Resources, Runtime, ServiceDefinition } from './definition.ts';
import { Jobs, QUEUE_NAMES } from './jobs.ts';
import { Outages } from './outages.ts';
import { receiver } from './receive.ts';
import { PermanentFailure, RetryLater } from './settle.ts';
import { Store } from './store.ts';
import { startSweep } from './sweep.ts';
import { startWorker } from './worker.ts';

export async function startWork<Service extends ServiceName>(
  { name: service, erase, revise, behaviour, problems = [] }: ServiceDefinition<Service>,
  resources: Resources,
  stack: Stack,
): Promise<Runtime> {
  const { db, transport, queues, timing } = resources;
  const log = resources.log.child({ service });

  const queue = queues.queue(QUEUE_NAMES[service]);
  const [jobs, bus] = [new Jobs(queue, log), new Bus(transport, log)];
  queue.on('error', jobs.failed);
  const store = new Store({ service, db, bus, jobs, log, erase, revise });
  const outages = new Outages(service, db, log, timing.retryMs);
  const known = new Map(problems.map(({ kind, detail }) => [detail, problem(kind, detail, Date.now())]));
  const context = { db, bus, store, jobs, log, outages, problems: known };
  const { facts, queries, periodicJobs = {} } = behaviour(context);

  const everyServiceHandles: { [Name in 'user.erased' | 'chore.due']: FactHandler<Name> } = {
    // The arrival of the new generation has already erased the user's rows.
    'user.erased': {
      async run({ data }) {
        const isErased = await jobs.erase(data.owner).catch(() => false);
        if (!isErased) throw new RetryLater('Not all of the jobs could be removed yet', timing.retryMs);
      },
    },
    'chore.due': {
      run: (task) =>
        periodicJobs[task.data.chore]?.run(task) ??
        Promise.reject(new PermanentFailure('There is no such chore')),
    },
  };
  const runtime: Runtime = {
    ...context,
    service,
    timing,
    periodicJobs,
    handlers: { ...facts, ...everyServiceHandles } as Handlers,
  };

  await queue.waitUntilReady();
  if (resources.alone) {
    await store.inbox.breakLeases(db);
    // BullMQ lets the token 0 pass for any worker's.
    for (const job of await queue.getActive()) await job.moveToWait('0');
  }
  stack.defer(() => queue.close());
  stack.defer(store.outbox.closeOnReceipts());
  stack.defer(startWorker(runtime, resources));
  stack.defer(transport.consume(service, receiver(runtime)));
  stack.defer(startSweep(runtime, queues));
  for (const [query, handle] of Object.entries(queries))
    stack.defer(bus.answer(query as QueryName, handle as never));
  return runtime;
}
