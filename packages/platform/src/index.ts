// Drivers are imported by their own paths, such as `@recado/platform/bus/nats`, so that a process loads
// only those that it uses.

export { readSettings, required, type Settings } from '../../cli/src/config/settings.ts';
export { inBatches } from './batch.ts';
export { Bus } from './bus/bus.ts';
export type { Database } from './database/database.ts';
export { columnTypes, createTable, type Migrations } from './database/schema.ts';
export { list, type Sql, type Statement, sql } from './database/sql.ts';
export { TooBusy } from './http/too-busy.ts';
export { type Checks, Stack, StartupError, type Stop, waitForServer } from './lifecycle.ts';
export { createLog, type Log } from './log.ts';
export type { FactHandler } from './mailbox/handlers.ts';
export type { Transaction } from './mailbox/mailbox.ts';
export { Hopeless, RetryLater, type Task } from './mailbox/task.ts';
export { Operator } from './operations/operator.ts';
export type { Reviser } from './operations/replay.ts';
export { type Retention, retentionChore } from './retention.ts';
export {
  type QueryHandlers,
  type Resources,
  type RunningService,
  type ServiceContext,
  type ServiceDefinition,
  startService,
} from './service.ts';
export type { Chore } from './sweep.ts';
export { counter, gauge, histogram, readOnScrape } from './telemetry/metrics.ts';
export { continueTrace, currentTrace, exportTraces, SpanKind, traced } from './telemetry/traces.ts';
export { DEFAULT_TIMING, type Timing } from './timing.ts';
