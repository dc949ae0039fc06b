// Drivers are imported by their own paths, such as `@recado/platform/bus/nats`, so that a process loads
// only those that it uses.

export { batched, inBatches } from './batch.ts';
export { type Asker, Bus } from './bus/bus.ts';
export type { Database } from './database/database.ts';
export { addColumns, columnTypes, createTable, type Migrations } from './database/schema.ts';
export { type Later, list, readNow, type Sql, type Statement, sql } from './database/sql.ts';
export { type Checks, every, Stack, StartupError, type Stop, waitForServer } from './lifecycle.ts';
export { createLog, type Log } from './log.ts';
export { Operator } from './operations/operator.ts';
export { type PingedCopy, PingingBus } from './operations/pinging-bus.ts';
export { type RunningService, startService } from './start.ts';
export { counter, gauge, readOnScrape } from './telemetry/metrics.ts';
export { continueTrace, currentTrace, SpanKind, traced } from './telemetry/traces.ts';
export type {
  FactHandler,
  QueryHandlers,
  Resources,
  ServiceContext,
  ServiceDefinition,
} from './work/definition.ts';
export { Journal } from './work/journal.ts';
export type { Caller, Dependency, Outages } from './work/outages.ts';
export { firstIdAt, type Reviser, timeOf } from './work/outbox.ts';
export {
  expiryOf,
  type Found,
  findExpired,
  type NotYetFound,
  type PeriodicJob,
  type Retention,
} from './work/periodic.ts';
export { Outage, PermanentFailure, RetryLater } from './work/settle.ts';
export type { Transaction } from './work/store.ts';
export type { Task } from './work/task.ts';
export { DEFAULT_TIMING } from './work/timing.ts';
