// Queues on a Postgres server, with nothing that lasts beyond a transaction, so that a pooler may stand between.
// In place of LISTEN, a process wakes its own workers. They find the jobs of another copy within seconds.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PgQueryable, runMigrations } from 'bullmq';
import { postgresDriver, withPostgres } from '../../database/postgres.ts';
import type { Log } from '../../log.ts';
import type { QueueBackend } from '../jobs.ts';
import { createPool, type Listen, type Query, queuesIn } from './pool.ts';

const POOL_SIZE = 5;
const MIGRATION_MS = 60_000;
const RETRY_MS = 500;
/** A job that a crash loses is made again by the sweep, so none waits for the disk. */
const SETTINGS = `select set_config('search_path', 'bullmq', true), set_config('synchronous_commit', 'off', true)`;
const JOBS_CHANNEL = 'bullmq_jobs';

export async function postgresQueues(url: string, log: Log): Promise<QueueBackend> {
  await withPostgres(url, (client) => runMigrations(client as PgQueryable), MIGRATION_MS);
  const driver = postgresDriver(url, POOL_SIZE, String, log);

  /** The settings and the statement are sent in one pipeline, which is one transaction. */
  const query: Query = async (text, values = []) => {
    const connection = await driver.connect();
    const both = Promise.all([connection.query(SETTINGS, []), connection.query(text, values)]);
    return (await both.finally(connection.release))[1];
  };

  const wakeUps = new EventEmitter().setMaxListeners(0);
  const wake = (queue: string): boolean => wakeUps.emit('wake', JOBS_CHANNEL, queue);
  const listen: Listen = (hear) => {
    wakeUps.on('wake', hear);
    return () => wakeUps.off('wake', hear);
  };

  const forWorkers: Query = async (text, values) => {
    if (/^LISTEN |'application_name'/m.test(text)) return { rows: [] };
    // BullMQ's worker retries at once after most errors, so each error is delayed.
    return query(text, values).catch((error: unknown) => sleep(RETRY_MS).then(() => Promise.reject(error)));
  };
  const { worker } = queuesIn(createPool(forWorkers, listen));

  return {
    queue(name) {
      const waking: Query = (text, values) => query(text, values).finally(() => wake(name));
      return queuesIn(createPool(waking, listen)).queue(name);
    },
    worker(name, work, settings) {
      // A job that is delayed ends in an error, and the worker must learn when it is due.
      const waking: typeof work = (...job) =>
        work(...job).catch((error: unknown) => {
          wake(name);
          throw error;
        });
      return worker(name, waking, { ...settings, runRetryDelay: RETRY_MS });
    },
    check: async () => void (await query('select 1')),
    close: driver.close,
  };
}
