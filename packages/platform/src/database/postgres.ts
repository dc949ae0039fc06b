import type { Socket } from 'node:net';
import pg from 'pg';
import type { Log } from '../log.ts';
import { splitTls, tlsOptions } from '../tls.ts';
import { Database } from './database.ts';
import { CONNECT_MS, type Driver, POOL_SIZE } from './driver.ts';
import { connectionOver } from './pipeline.ts';
import { QUIET_MS, SilenceWatch, type Working } from './silence.ts';
import { sql } from './sql.ts';

/** The server is stopping or starting, so no earlier connection to it is alive. */
const RESTARTING = /^57P/;

export const openPostgres = (url: string, poolSize: number = POOL_SIZE, log?: Log): Database =>
  new Database(postgresDriver(url, poolSize, Number, log));

/** The caller chooses `parseInt8`: Recado wants numbers, and BullMQ text. */
export function postgresDriver(
  url: string,
  poolSize: number,
  parseInt8: (text: string) => unknown,
  log?: Log,
): Driver {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, parseInt8);

  const pool = new pg.Pool({
    ...connectionOptions(url),
    types,
    max: poolSize,
    // A new connection starts a server process and prepares every statement again, just when a burst begins.
    idleTimeoutMillis: 5 * 60_000,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
  });
  // A dropped connection fails the statement that needs it. Without these listeners it would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  const watch = new SilenceWatch({ working: () => working(url), end: (id) => endBackend(url, id) }, log);
  const backends = new WeakMap<pg.PoolClient, number | undefined>();

  return {
    name: 'postgres',
    // A worker that freezes inside a transaction must not hold its locks for longer than its lease. A pooler refuses
    // this as a start-up parameter, and would lose it as a session's setting.
    afterBegin: sql`set local idle_in_transaction_session_timeout = '8s'`,
    async connect() {
      const client = await pool.connect();
      if (!backends.has(client)) backends.set(client, await ownBackend(client));
      const backend = backends.get(client);
      const connection = connectionOver(client, { prepares: backend !== undefined });
      return watch.over(connection, client.connection.stream as Socket, {
        id: backend,
        byText: backend === undefined,
      });
    },
    close: () => pool.end(),
  };
}

/** A connection of its own, outside any pool. */
export async function withPostgres<T>(
  url: string,
  use: (client: pg.Client) => Promise<T>,
  timeoutMs: number,
): Promise<T> {
  const timeouts = { connectionTimeoutMillis: timeoutMs, query_timeout: timeoutMs };
  const client = new pg.Client({ ...connectionOptions(url), ...timeouts }).on('error', () => {});
  try {
    await client.connect();
    return await use(client);
  } finally {
    void client.end();
  }
}

function connectionOptions(given: string): pg.ClientConfig {
  const { url, tls } = splitTls(given);
  return { connectionString: url, ssl: tls && tlsOptions(tls) };
}

/** The id of the server process, if the connection has one to itself. A pooler greets its client with a made-up id. */
async function ownBackend(client: pg.PoolClient): Promise<number | undefined> {
  const question = { text: 'select pg_backend_pid() as id', query_timeout: CONNECT_MS };
  const { rows } = await client.query<{ id: number }>(question).catch((error: unknown) => {
    client.release(true);
    throw error;
  });
  const { processID } = client as unknown as { processID: number };
  return rows[0]?.id === processID ? processID : undefined;
}

async function working(url: string): Promise<Working[] | 'unsure'> {
  const question = `
    select pid as id, query as text from pg_stat_activity
    where wait_event_type is distinct from 'Client' and usename = session_user and datname = current_database()`;
  try {
    return (await withPostgres(url, (client) => client.query<Working>(question), QUIET_MS)).rows;
  } catch (error) {
    if (error instanceof pg.DatabaseError && !RESTARTING.test(error.code ?? '')) return 'unsure';
    throw error;
  }
}

/** Ends a server process that is stuck sending or receiving. It does not count as idle, so no timeout would end it. */
function endBackend(url: string, id: number): Promise<unknown> {
  const ending = `
    select pg_terminate_backend(pid) from pg_stat_activity
    where pid = $1 and wait_event_type = 'Client' and state_change < now() - interval '${QUIET_MS} ms'`;
  return withPostgres(url, (client) => client.query(ending, [id]), QUIET_MS);
}
