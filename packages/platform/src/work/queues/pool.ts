// BullMQ's Postgres backend, on something other than the `pg.Pool` that it expects.
import { EventEmitter } from 'node:events';
import { createPostgresBackend, type PgPool, Queue, Worker } from 'bullmq';
import type { JobData, QueueBackend } from '../jobs.ts';

export type Query = (text: string, values?: readonly unknown[]) => Promise<unknown>;

/** Passes on Postgres's notifications, until what it returns is called. */
export type Listen = (hear: (channel: string, payload: string) => void) => () => void;

/** BullMQ's statements stand alone, so none needs the connection of the one before. */
export function createPool(query: Query, listen: Listen): PgPool {
  async function connect(): Promise<EventEmitter> {
    const client = new EventEmitter();
    const release = listen((channel, payload) => client.emit('notification', { channel, payload }));
    return Object.assign(client, { query, release });
  }

  const pool = new EventEmitter().setMaxListeners(0);
  return Object.assign(pool, { query, connect, end: async (): Promise<void> => {} }) as unknown as PgPool;
}

/** BullMQ's types name the backend, though a queue behaves alike on either. */
export const queuesIn = (connection: PgPool): Pick<QueueBackend, 'queue' | 'worker'> => ({
  queue: (name) => new Queue(name, { connection }, createPostgresBackend) as unknown as Queue<JobData>,
  worker: (name, work, settings) =>
    new Worker(name, work, { ...settings, connection }, createPostgresBackend) as unknown as Worker<JobData>,
});
