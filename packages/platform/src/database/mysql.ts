import type { Socket } from 'node:net';
import { type ConnectionOptions, createConnection, createPool, type ResultSetHeader } from 'mysql2';
import type { Pool, PoolConnection } from 'mysql2/promise';
import pTimeout from 'p-timeout';
import type { Log } from '../log.ts';
import { splitTls } from '../tls.ts';
import { Database } from './database.ts';
import { CONNECT_MS, POOL_SIZE } from './driver.ts';
import { QUIET_MS, SilenceWatch, type Working } from './silence.ts';

const SESSION_SETUP = [
  // What Postgres does: a statement sees what is committed, and locks no gaps.
  'set session transaction isolation level read committed',
  // The timeouts end the transaction of a frozen or silent worker, and with it the worker's locks.
  `set session sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES', time_zone = '+00:00',
    wait_timeout = 10, net_read_timeout = 10, net_write_timeout = 10`,
];

export function openMysql(url: string, poolSize: number = POOL_SIZE, log?: Log): Database {
  const pool = createPool({
    ...connectionOptions(url),
    charset: 'utf8mb4',
    timezone: 'Z',
    decimalNumbers: true,
    // Otherwise every statement captures a stack, in case it fails.
    trace: false,
    connectionLimit: poolSize,
    // The pool retires an idle connection before wait_timeout does, but only if maxIdle is below the limit.
    maxIdle: poolSize - 1,
    idleTimeout: 5_000,
  });
  // A connection runs its statements in order, so these come before any other.
  pool.on('connection', (connection) => {
    for (const statement of SESSION_SETUP)
      connection.query(statement, (error) => error && connection.destroy());
  });
  const watch = new SilenceWatch({ working: () => working(url) }, log);

  return new Database({
    name: 'mysql',
    async connect() {
      const connection = await acquireConnection(pool.promise());
      return watch.over(
        {
          async query(text, values) {
            const [result] = await connection.query(text, [...values]);
            return Array.isArray(result)
              ? { rows: result }
              : { rows: [], rowCount: (result as ResultSetHeader).affectedRows };
          },
          release: () => connection.release(),
        },
        socketOf(connection.connection),
        { id: connection.threadId, byText: true },
      );
    },
    close: () => pool.promise().end(),
  });
}

/** Avoids `pTimeout`, which builds its error in advance. That took 9% of the memory service's time. */
function acquireConnection(pool: Pool): Promise<PoolConnection> {
  return new Promise((resolve, reject) => {
    const getting = pool.getConnection();
    const timer = setTimeout(() => {
      getting.then((late) => late.release()).catch(() => {});
      reject(new Error('No connection to MySQL came free in time'));
    }, CONNECT_MS);
    getting.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function connectionOptions(given: string): ConnectionOptions {
  // mysql2's own `ssl` is an object in JSON, or the name of a profile.
  if (/[?&]ssl=(\{|%7B|Amazon)/i.test(given)) return { uri: given };
  const { url: uri, tls } = splitTls(given);
  // Without TLS, the first login after a server's start encrypts its password with a key that the server sends.
  if (!tls) return { uri, allowPublicKeyRetrieval: !/[?&]allowPublicKeyRetrieval=/.test(uri) };
  const { verify, ...files } = tls;
  return {
    uri,
    ssl: { ...files, rejectUnauthorized: verify !== 'nothing', verifyIdentity: verify === 'host' },
  };
}

const socketOf = (connection: object): Socket => (connection as { stream: Socket }).stream;

/** The statements that the server is running. MySQL shows a user only their own connections. */
async function working(url: string): Promise<Working[] | 'unsure'> {
  const question = `
    select id as id, left(info, 1000) as text from information_schema.processlist
    where command <> 'Sleep' and coalesce(state, '') not like '% client'`;
  const connection = createConnection(connectionOptions(url)).on('error', () => {});
  try {
    const [rows] = await pTimeout(connection.promise().query(question), { milliseconds: QUIET_MS });
    return rows as Working[];
  } catch (error) {
    if ((error as { code?: string }).code?.startsWith('ER_')) return 'unsure';
    throw error;
  } finally {
    connection.end(() => {});
    setTimeout(() => socketOf(connection).destroy(), QUIET_MS).unref();
  }
}
