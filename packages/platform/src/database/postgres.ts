import { PostgresDialect } from 'kysely';
import pg from 'pg';
import { Database } from './database.ts';
import type { Connection } from './driver.ts';

export function openPostgres(url: string): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);

  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 10,
    pipeline: true,
    // A new connection starts a server process and prepares every statement again, just when a burst begins.
    idleTimeoutMillis: 5 * 60_000,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    // A worker that freezes inside a transaction must not hold its locks for longer than its lease.
    idle_in_transaction_session_timeout: 8_000,
  });
  // A dropped connection fails the statement that needs it. Unheard, it would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return new Database({
    name: 'postgres',
    dialect: new PostgresDialect({ pool }),
    connect: async () => connectionOver(await pool.connect()),
    close: () => pool.end(),
  });
}

/** A migration by a newer release changed the result of a prepared statement. A new connection prepares it anew. */
const STALE_STATEMENT = '0A000';

function connectionOver(client: pg.PoolClient): Connection {
  const { stream } = client.connection;
  let stale = false;
  return {
    query(text, values) {
      // Statements that are given together leave in one packet.
      if (!stream.writableCorked) {
        stream.cork();
        process.nextTick(() => stream.uncork());
      }
      return client
        .query({ name: preparedName(text, values), text, values: values as unknown[] })
        .catch((error: pg.DatabaseError) => {
          stale ||= error.code === STALE_STATEMENT;
          throw error;
        });
    },
    release: () => client.release(stale),
  };
}

const MAX_PREPARED = 1_000;
/** A statement with more is a batch, whose text changes with its size. */
const MAX_PREPARED_VALUES = 40;
const preparedNames = new Map<string, string>();

function preparedName(text: string, values: readonly unknown[]): string | undefined {
  if (values.length === 0 || values.length > MAX_PREPARED_VALUES) return undefined;
  if (!preparedNames.has(text) && preparedNames.size < MAX_PREPARED)
    preparedNames.set(text, `recado_${preparedNames.size}`);
  return preparedNames.get(text);
}
