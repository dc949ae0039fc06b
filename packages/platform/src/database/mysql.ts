import { createPool, type ResultSetHeader } from 'mysql2';
import { Database } from './database.ts';

const SESSION_SETUP = [
  // What Postgres does: a statement sees what is committed, and locks no gaps.
  'set session transaction isolation level read committed',
  // wait_timeout ends the transaction of a frozen worker, and with it the worker's locks.
  "set session sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES', time_zone = '+00:00', wait_timeout = 10",
];

export function openMysql(url: string): Database {
  const pool = createPool({
    uri: url,
    charset: 'utf8mb4',
    timezone: 'Z',
    decimalNumbers: true,
    connectionLimit: 10,
    // The pool retires an idle connection before wait_timeout does, but only if maxIdle is below the limit.
    maxIdle: 9,
    idleTimeout: 5_000,
  });
  // A connection runs its statements in order, so these come before any other.
  pool.on('connection', (connection) => {
    for (const statement of SESSION_SETUP)
      connection.query(statement, (error) => error && connection.destroy());
  });

  return new Database({
    name: 'mysql',
    async connect() {
      const connection = await pool.promise().getConnection();
      return {
        async query(text, values) {
          const [result] = await connection.query(text, [...values]);
          return Array.isArray(result)
            ? { rows: result }
            : { rows: [], rowCount: (result as ResultSetHeader).affectedRows };
        },
        release: () => connection.release(),
      };
    },
    close: () => pool.promise().end(),
  });
}
