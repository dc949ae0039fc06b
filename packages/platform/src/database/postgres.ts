import pg from 'pg';
import { Database } from './database.ts';
import { connectionOver } from './flight.ts';

export function openPostgres(url: string): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);

  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 10,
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
    connect: async () => connectionOver(await pool.connect()),
    close: () => pool.end(),
  });
}
