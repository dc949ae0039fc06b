import { type PgQueryable, runMigrations } from 'bullmq';
import type { EmbeddedPostgres } from '../../database/pglite.ts';
import type { QueueBackend } from '../jobs.ts';
import { createPool, type Query, queuesIn } from './pool.ts';

export async function embeddedQueues(postgres: EmbeddedPostgres): Promise<QueueBackend> {
  const setup = await postgres.borrow(String);
  try {
    await runMigrations(setup as PgQueryable);
    await setup.query('set search_path to public, bullmq');
  } finally {
    setup.release();
  }

  const query: Query = async (text, values) => {
    const connection = await postgres.borrow(String);
    return connection.query(text, values).finally(connection.release);
  };
  const pool = createPool(query, (hear) => postgres.pglite.onNotification(hear));
  return { ...queuesIn(pool), check: async () => {}, close: async () => {} };
}
