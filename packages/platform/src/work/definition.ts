// What a service is made of, and what it is given.
import type {
  Ask,
  FactData,
  FactName,
  FactsFor,
  HandlerResult,
  Operation,
  Problem,
  QueriesFor,
  QueryName,
  ServiceName,
  Subject,
} from '@recado/contracts';
import type { Apps } from '../apps/registry.ts';
import type { Asker, Bus } from '../bus/bus.ts';
import type { Transport } from '../bus/transport.ts';
import type { Database } from '../database/database.ts';
import type { Migrations } from '../database/schema.ts';
import type { Later, Sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import type { Backlog } from '../store/backlog.ts';
import type { References } from '../store/outbox.ts';
import type { PublishConditions, Store } from '../store/store.ts';
import type { Table } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import type { Admission } from './admission.ts';
import type { Demand } from './demand.ts';
import type { Jobs, QueueBackend } from './jobs.ts';
import type { Outages } from './outages.ts';
import type { PeriodicJob } from './periodic.ts';
import type { Spending } from './spending.ts';
import type { Batching, Task } from './task.ts';
import type { Timing } from './timing.ts';

export interface ServiceDefinition<Service extends ServiceName> {
  name: Service;
  migrations: Migrations;
  /** Every table that the migrations make. */
  tables: Table[];
  /** The parts of an app, such as its channels, that a task may wait for while this copy lacks them. */
  partsOf?(app: string): string[];
  references?: References;
  publishIf?: PublishConditions;
  /** For a service that replay cannot fully rebuild: what an empty database has lost, and the facts to leave out. */
  beyondReplay?: { loss: string; skip: FactName[] };
  /** Problems that last as long as the process does, such as a bad setting. */
  problems?: Omit<Problem, 'since'>[];
  behaviour(context: ServiceContext): {
    facts: {
      [Name in FactsFor<Service>]: FactHandler<Name> | ImmediateHandler<Name>;
    };
    queries: QueryHandlers<Service>;
    periodicJobs?: Record<string, PeriodicJob>;
    /** The problems that show in the service's own tables. It runs at every sweep too, so it should read by `db.polling`. */
    findProblems?(timing: Timing): Promise<Problem[]>;
  };
}

export interface FactHandler<Name extends FactName> {
  /** May run more than once. If it returns without calling `complete`, the fact is done all the same. */
  run(task: Task<Name>): Promise<void>;
  /** Reads the first data that `run` needs, in the same round trip as the claim. It must take no locks. */
  readAhead?(tx: Sql, subject: Subject): Promise<Later<unknown>> | undefined;
  /** Runs in place of `run` once the attempts are used up. Without it the fact becomes a dead letter. */
  giveUp?(task: Task<Name>): Promise<void>;
  /** What an operator's Retry does with a job that was completed with a failure. It returns the job's `note`. */
  retry?(subject: Subject): Promise<string>;
  /** Lets commits share a transaction with other lanes'. They must be brief, and not rely on locks to exclude each other. */
  commitsInBatches?(subject: Subject): Batching;
}

/**
 * For a fact that is quick, or must not wait in its lane. It is handled as it is received, perhaps more than once,
 * and side by side with the others in the same transaction.
 */
interface ImmediateHandler<Name extends FactName> {
  atOnce(tx: Transaction, data: FactData<Name>): Promise<void>;
}

export type Handlers = Record<string, FactHandler<FactName> | ImmediateHandler<FactName> | undefined>;

/** A fact that could not be handled at once waits in its lane, where it can be retried and can become a dead letter. */
export function inLane(handler: Handlers[string]): FactHandler<FactName> | undefined {
  if (!handler || 'run' in handler) return handler;
  return { run: (task) => task.complete((tx) => handler.atOnce(tx, task.data)) };
}

export type QueryHandlers<Service extends ServiceName, Only extends QueryName = QueryName> = {
  [Name in QueriesFor<Service> & Only]: (question: Ask<Name>, asker: Asker) => HandlerResult<Name>;
};

/** The platform's answers to the queries that every service takes. */
export type OperationHandlers<Names extends Operation = Operation> = {
  [Name in Names]: (question: Ask<`agent.${Name}`>) => HandlerResult<`agent.${Name}`>;
};

/** What the composition root gives a service. Nothing here says whether the servers are real or embedded. */
export interface Resources {
  db: Database;
  /** The URL of `db`, if it is on a Postgres server and the service runs code that may block the event loop. */
  leaseRenewerUrl?: string;
  transport: Transport;
  queues: QueueBackend;
  apps: Apps;
  /** The most tasks that may run at once. */
  concurrency: number;
  timing: Timing;
  log: Log;
  /** True when no other copy of the service can be running. */
  alone: boolean;
}

/** The history belongs to no user. If `detail` may name or quote one, the history keeps `summary` in its place. */
export interface FoundProblem extends Problem {
  summary?: string;
}

export interface ServiceContext {
  apps: Apps;
  db: Database;
  bus: Bus;
  store: Store;
  jobs: Jobs;
  outages: Outages;
  spending: Spending;
  /** The problems that this copy has found and that are not stored, keyed by the routine that found them. */
  problems: Map<string, FoundProblem>;
  log: Log;
}

export interface Runtime extends ServiceContext {
  service: ServiceName;
  timing: Timing;
  admission: Admission;
  backlog: Backlog;
  demand: Demand;
  /** When this copy last finished a fact. The facts of periodic jobs leave no row that would tell. */
  progress: { finishedAt: number };
  /** The platform's and the service's own. */
  tables: Table[];
  partsOf(app: string): string[];
  handlers: Handlers;
  queries: object;
  findProblems?(timing: Timing): Promise<Problem[]>;
  periodicJobs: Record<string, PeriodicJob>;
}
