// Drivers are imported by their own paths, such as `@recado/platform/bus/nats`, so that a process loads
// only those that it uses.

export { requireNotDeleted } from './apps/deleted.ts';
export type { AppOutline } from './apps/outline.ts';
export { PreparedApps } from './apps/prepared.ts';
export { type AppSource, Apps } from './apps/registry.ts';
export { SecretKeys } from './apps/secrets.ts';
export { fillIn, takeOut, unknownPaths } from './apps/settings.ts';
export { APPS_FRESH_MS, keepInStep, sourceOnBus } from './apps/sync.ts';
export { Templates } from './apps/templates.ts';
export { batched, inBatches } from './batch.ts';
export { ByteBudget, MIB, NO_RESERVATION, type Reservation, SMALL_BYTES } from './budget.ts';
export { type Asker, Bus } from './bus/bus.ts';
export type { Database } from './database/database.ts';
export {
  addColumns,
  columnsOf,
  columnTypes,
  createTable,
  eachRow,
  type Migrations,
} from './database/schema.ts';
export { type Later, list, readNow, type Sql, type Statement, sql } from './database/sql.ts';
export { type Checks, every, Stack, StartupError, type Stop, waitForServer } from './lifecycle.ts';
export { createLog, type Log, withoutQuote, withQuote } from './log.ts';
export { Operator } from './operations/operator.ts';
export { type PingedCopy, PingingBus } from './operations/pinging-bus.ts';
export { migrateService, type RunningService, startService } from './start.ts';
export { firstIdAt, timeOf } from './store/envelopes.ts';
export { LARGE_BYTES } from './store/inbox.ts';
export { Journal } from './store/journal.ts';
export { saveMeasurements } from './store/measurements.ts';
export { leaveFact } from './store/migrations.ts';
export { type ByReference, hasUnreceived } from './store/outbox.ts';
export type { Table } from './store/tables.ts';
export type { Transaction } from './store/transaction.ts';
export { counter, gauge, readOnScrape } from './telemetry/metrics.ts';
export { continueTrace, currentTrace, SpanKind, traced } from './telemetry/traces.ts';
export type {
  FactHandler,
  QueryHandlers,
  Resources,
  ServiceContext,
  ServiceDefinition,
} from './work/definition.ts';
export type { Caller, Dependency } from './work/dependency.ts';
export { appPart, type Outages } from './work/outages.ts';
export type { Found, NotYetFound, PeriodicJob } from './work/periodic.ts';
export { expiryOf } from './work/retention.ts';
export { Outage, PermanentFailure, RetryLater } from './work/settle.ts';
export type { Spending } from './work/spending.ts';
export type { Task } from './work/task.ts';
export { DEFAULT_TIMING } from './work/timing.ts';
export { waitForIngest, withApp } from './work/with-app.ts';
