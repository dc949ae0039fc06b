// Queues on a Postgres server. They borrow the services' connections, and keep nothing beyond a transaction, so that a
// pooler may stand between. In place of BullMQ's LISTEN, workers are woken through the transport.
// docs/performance.md has what this gains over a pool of BullMQ's own.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PgQueryable, runMigrations } from 'bullmq';
import { batched } from '../../batch.ts';
import type { Transport } from '../../bus/transport.ts';
import type { Driver, Result } from '../../database/driver.ts';
import { withPostgres } from '../../database/postgres.ts';
import { every } from '../../lifecycle.ts';
import type { QueueBackend } from '../jobs.ts';
import { createPool, type Listen, type Query, queuesIn } from './pool.ts';

const MIGRATION_MS = 60_000;
const RETRY_MS = 500;
/** How often a copy that may have missed a wake-up looks for the jobs of other copies. */
const POLL_MS = 4_000;

/** A job that a crash loses is made again by the sweep, so none waits for the disk. */
const SETTINGS = `select set_config('search_path', 'bullmq', true), set_config('synchronous_commit', 'off', true)`;
/** A batch that waits longer for a lock fails, and its statements are run again alone. That also ends a deadlock. */
const BATCH_SETTINGS = `${SETTINGS}, set_config('lock_timeout', '200ms', true)`;
const QUEUES_WITH_WORK = `
  select queue from unnest($1::text[]) as queues(queue)
  where exists (select from job where job.queue = queues.queue and state = 'waiting') or next_delay(queue) <= $2`;
const SHARED_SECRET = `
  insert into bullmq.meta (queue, field, value) values ('recado', 'channel', $1)
  on conflict (queue, field) do update set value = meta.value returning value`;

const JOBS_CHANNEL = 'bullmq_jobs';
const WAKE_SUBJECT = 'recado.jobs';
/** BullMQ's functions that give a worker a job, or a time to wait for. Each takes its queue's name first. */
export const MAKES_WORK =
  /^SELECT .*\b(add_job|promote|promote_jobs|retry_job|retry_jobs|reprocess_job|change_delay|pause|move_to_delayed|move_active_to_wait|move_stalled_jobs_to_wait)\(/m;
/** What BullMQ does to a connection that it would keep. */
export const LISTENS = /^LISTEN |'application_name'/m;

interface Statement {
  text: string;
  values: readonly unknown[];
}

/** Migrates BullMQ's tables, and gives a secret name that all the copies which share these queues agree on. */
export function prepareQueues(url: string): Promise<{ channel: string }> {
  return withPostgres(
    url,
    async (client) => {
      await runMigrations(client as PgQueryable);
      const { rows } = await client.query(SHARED_SECRET, [`recado_${randomUUID()}`]);
      return { channel: rows[0].value };
    },
    MIGRATION_MS,
  );
}

/** `prepareQueues` must have run. */
export function postgresQueues(driver: Driver, transport: Transport): QueueBackend {
  const run = batched((statements: Statement[]) => runTogether(driver, statements));
  const wakeUps = new EventEmitter().setMaxListeners(0);
  const wakeOwn = (queue: string): boolean => wakeUps.emit('wake', JOBS_CHANNEL, queue);
  const listen: Listen = (hear) => {
    wakeUps.on('wake', hear);
    return () => wakeUps.off('wake', hear);
  };

  const query: Query = async (text, values = []) => {
    const result = await run({ text, values });
    if (result.rows.length > 0 && MAKES_WORK.test(text)) transport.broadcast(WAKE_SUBJECT, String(values[0]));
    return result;
  };
  const forWorkers: Query = async (text, values) => {
    if (LISTENS.test(text)) return { rows: [] };
    // BullMQ's worker retries at once after most errors, so each error is delayed.
    return query(text, values).catch((error: unknown) => sleep(RETRY_MS).then(() => Promise.reject(error)));
  };

  const worked = new Set<string>();
  let polledAt = Date.now();
  async function pollIfMissed(): Promise<void> {
    const now = Date.now();
    if (!transport.mayHaveMissed?.(polledAt)) return;
    const { rows } = await run({ text: QUEUES_WITH_WORK, values: [[...worked], now + POLL_MS] });
    for (const { queue } of rows as { queue: string }[]) wakeOwn(queue);
    polledAt = now;
  }
  const stops = [
    transport.listen(WAKE_SUBJECT, wakeOwn),
    every(POLL_MS, () => pollIfMissed().catch(() => {})),
  ];

  return {
    queue: queuesIn(createPool(query, listen)).queue,
    worker(name, work, settings) {
      worked.add(name);
      return queuesIn(createPool(forWorkers, listen)).worker(name, work, {
        ...settings,
        runRetryDelay: RETRY_MS,
      });
    },
    check: async () => void (await query('select 1')),
    close: async () => void (await Promise.all(stops.map((stop) => stop()))),
  };
}

/** Sends the statements in one pipeline, which is one transaction. */
async function runTogether(driver: Driver, statements: Statement[]): Promise<Promise<Result>[]> {
  const running = driver.connect().then(({ query, release }) => {
    const settings = query(statements.length > 1 ? BATCH_SETTINGS : SETTINGS, []);
    const results = new Map(
      statements.toSorted(inLockOrder).map((one) => [one, query(one.text, one.values)]),
    );
    return Promise.all([settings, ...results.values()])
      .then(() => results)
      .finally(release);
  });
  // Only a transaction that Postgres itself refused is certain to be undone, and so may be tried again.
  await running.catch((error: { severity?: string }) => {
    if (error.severity === 'ERROR') throw error;
  });
  return statements.map(async (one) => (await running).get(one) as Promise<Result>);
}

/** Statements of one moment may run in any order. If every batch takes the same, few deadlock. */
const inLockOrder = (a: Statement, b: Statement): number =>
  compare(a.text, b.text) || compare(`${a.values[0]} ${a.values[1]}`, `${b.values[0]} ${b.values[1]}`);

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
