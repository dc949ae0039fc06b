import { PostgresDialect } from 'kysely';
import pg from 'pg';
import { Database } from './database.ts';
import type { Connection } from './driver.ts';
import { Flight, type Passenger, type Prepared } from './flight.ts';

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
    dialect: new PostgresDialect({ pool }),
    connect: async () => connectionOver(await pool.connect()),
    close: () => pool.end(),
  });
}

/** A migration by a newer release changed the result of a prepared statement. A new connection prepares it anew. */
const STALE_STATEMENT = '0A000';

const preparedOn = new WeakMap<pg.PoolClient, Prepared>();

/** Statements that are given together leave together, and those given meanwhile take the next flight. */
function connectionOver(client: pg.PoolClient): Connection {
  const prepared = preparedOn.get(client) ?? new Map();
  preparedOn.set(client, prepared);
  const waiting: Passenger[] = [];
  let [busy, stale, failed] = [false, false, false];

  function depart(): void {
    busy = waiting.length > 0;
    if (busy)
      client.query(new Flight(waiting.splice(0), prepared, (type) => client.getTypeParser(type), land));
  }

  function land(error?: unknown): void {
    failed = error !== undefined;
    stale ||= (error as pg.DatabaseError | undefined)?.code === STALE_STATEMENT;
    // A tick that a promise schedules comes after all the statements that this flight's results lead to.
    queueMicrotask(() => process.nextTick(depart));
  }

  return {
    query: (text, values) =>
      new Promise((resolve, reject) => {
        waiting.push({ text, values, resolve, reject });
        if (!busy) process.nextTick(depart);
        busy = true;
      }),
    // A flight that failed may have skipped its rollback.
    release: () => client.release(stale || failed),
  };
}
