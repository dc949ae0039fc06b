// BullMQ's Postgres backend, on the embedded database.
import { EventEmitter } from 'node:events';
import { createPostgresBackend, type PgPool, type PgQueryable, Queue, runMigrations, Worker } from 'bullmq';
import type { EmbeddedPostgres } from '../../database/pglite.ts';
import type { JobData, QueueBackend } from '../jobs.ts';

export async function embeddedQueues(postgres: EmbeddedPostgres): Promise<QueueBackend> {
  const setup = await postgres.borrow(String);
  try {
    await runMigrations(setup as PgQueryable);
    await setup.query('set search_path to public, bullmq');
  } finally {
    setup.release();
  }

  const connection = poolOver(postgres);
  // BullMQ's types name the backend, though a queue behaves alike on either.
  return {
    queue: (name) => new Queue(name, { connection }, createPostgresBackend) as unknown as Queue<JobData>,
    worker: (name, work, settings) =>
      new Worker(
        name,
        work,
        { ...settings, connection },
        createPostgresBackend,
      ) as unknown as Worker<JobData>,
    check: async () => {},
    close: async () => {},
  };
}

/** What BullMQ needs of a `pg.Pool`. Its statements stand alone, so each borrows the connection for itself. */
function poolOver(postgres: EmbeddedPostgres): PgPool {
  async function query(text: string, values?: readonly unknown[]): Promise<unknown> {
    const connection = await postgres.borrow(String);
    return connection.query(text, values).finally(connection.release);
  }

  async function connect(): Promise<EventEmitter> {
    const client = new EventEmitter();
    const release = postgres.pglite.onNotification((channel, payload) =>
      client.emit('notification', { channel, payload }),
    );
    return Object.assign(client, { query, release });
  }

  const pool = new EventEmitter().setMaxListeners(0);
  return Object.assign(pool, { query, connect, end: async (): Promise<void> => {} }) as unknown as PgPool;
}
