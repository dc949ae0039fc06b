// What every service is: a database with a mailbox, a consumer, a queue with its worker, and a sweep.
import type { Answer, Ask, FactsFor, QueriesFor, QueryName, ServiceName } from '@recado/contracts';
import { Bus } from './bus/bus.ts';
import type { Transport } from './bus/transport.ts';
import type { Database } from './database/database.ts';
import { type Migrations, migrate } from './database/schema.ts';
import { type Sql, sql } from './database/sql.ts';
import { type Checks, Stack } from './lifecycle.ts';
import type { Log } from './log.ts';
import type { FactHandler, Handlers, ImmediateHandler } from './mailbox/handlers.ts';
import { Mailbox } from './mailbox/mailbox.ts';
import { receiver } from './mailbox/receiver.ts';
import { mailboxMigrations } from './mailbox/tables.ts';
import type { Reviser } from './operations/replay.ts';
import { serveOperations } from './operations/serve.ts';
import { QUEUE_NAMES, type QueueBackend, Waker } from './queue/queue.ts';
import { startWorker } from './queue/worker.ts';
import { type Chore, startSweep } from './sweep.ts';
import type { Timing } from './timing.ts';

/** What the composition root gives a service. Nothing here says whether the servers are real or embedded. */
export interface Resources {
  db: Database;
  transport: Transport;
  queues: QueueBackend;
  concurrency: number;
  timing: Timing;
  log: Log;
  /** True when no other copy of the service can be running. */
  alone: boolean;
}

export interface ServiceContext {
  db: Database;
  bus: Bus;
  mailbox: Mailbox;
  log: Log;
}

export type QueryHandlers<Service extends ServiceName> = {
  [Name in QueriesFor<Service>]: (question: Ask<Name>) => Promise<Answer<Name>>;
};

export interface ServiceDefinition<Service extends ServiceName> {
  name: Service;
  migrations: Migrations;
  /** Deletes all that the service holds on an owner, whose next generation is starting. */
  erase(tx: Sql, owner: string): Promise<void>;
  reviseForReplay?: Reviser;
  behaviour(context: ServiceContext): {
    facts: {
      [Name in Exclude<FactsFor<Service>, 'user.erased'>]: FactHandler<Name> | ImmediateHandler<Name>;
    };
    queries: QueryHandlers<Service>;
    chores?: Record<string, Chore>;
  };
}

export interface RunningService extends ServiceContext {
  /** For the servers that this service alone uses. */
  checks: Checks;
  stop(): Promise<void>;
}

export async function startService<Service extends ServiceName>(
  { name, migrations, erase, reviseForReplay, behaviour }: ServiceDefinition<Service>,
  resources: Resources,
): Promise<RunningService> {
  const { db, transport, queues, timing } = resources;
  const log = resources.log.child({ service: name });
  await migrate(db, name, { ...mailboxMigrations(name), ...migrations });

  const queue = queues.queue(QUEUE_NAMES[name]).on('error', (err) => log.debug({ err }, 'the queue failed'));
  const waker = new Waker(queue, log);
  const bus = new Bus(transport, log);
  const mailbox = new Mailbox({ service: name, db, bus, waker, log, erase });
  const context = { db, bus, mailbox, log };
  const { facts, queries, chores = {} } = behaviour(context);
  // The arrival of a new generation has already erased the user.
  const handlers = { ...facts, 'user.erased': { atOnce: async () => {} } } as Handlers;

  await queue.waitUntilReady();
  if (resources.alone) await mailbox.inbox.breakLeases(db);

  const stack = new Stack();
  stack.defer(() => queue.close());
  stack.defer(mailbox.outbox.closeOnReceipts());
  stack.defer(startWorker(resources, { service: name, db, mailbox, waker, timing, log }, handlers, chores));
  stack.defer(transport.consume(name, receiver({ mailbox, bus, waker, log }, handlers)));
  stack.defer(startSweep({ service: name, db, mailbox, waker, chores, timing, log }));
  stack.defer(serveOperations(context, name, resources.concurrency, reviseForReplay));
  stack.defer(bus.answer<`${ServiceName}.workload`>(`${name}.workload`, () => mailbox.workload()));
  for (const [query, handle] of Object.entries(queries))
    stack.defer(bus.answer(query as QueryName, handle as never));

  return {
    ...context,
    checks: { [`${name} database`]: () => db.run(sql`select 1`) },
    stop: () => stack.stop(),
  };
}
