import { join } from 'node:path';
import getPort from 'get-port';
import type { Programs } from './programs.ts';
import { Server } from './server.ts';

/** A certificate and its key, as PEM. A server that is given one refuses plaintext connections, except for MySQL. */
interface Certificate {
  cert: string;
  key: string;
}

interface ServerOptions {
  tls?: Certificate;
  more?: string[];
}

const HOST = '127.0.0.1';
const pemFiles = (tls?: Certificate): Record<string, string> =>
  tls ? { 'tls.crt': tls.cert, 'tls.key': tls.key } : {};
const words = (line: string): string[] => line.split(' ');

export const postgresServer = (
  { postgres, initdb }: Programs,
  { tls, more = [] }: ServerOptions = {},
): Promise<Server> =>
  Server.launch({
    name: 'postgres',
    prepare: (folder) => [
      initdb,
      '-D',
      folder,
      ...words('-U postgres -A trust -E UTF8 --locale=C --no-sync'),
    ],
    files: () => ({
      ...pemFiles(tls),
      'pg_hba.conf': `host all postgres ${HOST}/32 trust\n${tls ? 'hostssl' : 'host'} all all ${HOST}/32 scram-sha-256\n`,
    }),
    run: (folder, port) => [
      postgres,
      ...['-D', folder, '-k', ''],
      ...words(`-h ${HOST} -p ${port} -N 400`),
      ...(tls ? words('--ssl=on --ssl_cert_file=tls.crt --ssl_key_file=tls.key') : []),
      ...more,
    ],
    ready: /ready to accept connections/,
    killSignal: 'SIGQUIT',
  });

/** Without a certificate it makes one of its own, as every MySQL does. */
export const mysqlServer = ({ mysqld }: Programs, { tls, more = [] }: ServerOptions = {}): Promise<Server> =>
  Server.launch({
    name: 'mysql',
    prepare: (folder) => [mysqld, '--no-defaults', '--initialize-insecure', `--datadir=${folder}`],
    files: () => pemFiles(tls),
    run: (folder, port) => [
      mysqld,
      '--no-defaults',
      `--datadir=${folder}`,
      `--socket=${join(folder, 'socket')}`,
      ...words(`--bind-address=${HOST} --port=${port} --mysqlx=OFF --skip-log-bin --performance-schema=OFF`),
      '--max-allowed-packet=256M',
      ...(tls ? words('--ssl-cert=tls.crt --ssl-key=tls.key') : []),
      ...more,
    ],
    ready: /ready for connections/,
  });

export const redisServer = ({ redis }: Programs, { tls, more = [] }: ServerOptions = {}): Promise<Server> =>
  Server.launch({
    name: 'redis',
    files: () => pemFiles(tls),
    run: (_folder, port) => [
      redis,
      ...['--bind', HOST, '--save', '', '--appendonly', 'yes'],
      ...words(
        tls
          ? `--port 0 --tls-port ${port} --tls-cert-file tls.crt --tls-key-file tls.key --tls-auth-clients no`
          : `--port ${port}`,
      ),
      ...more,
    ],
    ready: /Ready to accept connections/,
  });

export const natsServer = (
  { nats }: Programs,
  { tls, config = '' }: { tls?: Certificate; config?: string } = {},
): Promise<Server> =>
  Server.launch({
    name: 'nats',
    files: () => ({ ...pemFiles(tls), 'nats.conf': config }),
    run: (folder, port) => [
      nats,
      ...['--store_dir', folder],
      ...words(`--jetstream --config nats.conf --addr ${HOST} --port ${port}`),
      ...(tls ? words('--tls --tlscert tls.crt --tlskey tls.key') : []),
    ],
    ready: /Server is ready/,
  });

/** Three nodes, named `node0` to `node2`. */
export async function natsCluster(programs: Programs, { tls }: ServerOptions = {}): Promise<Server[]> {
  const ports = await Promise.all([1, 2, 3].map(() => getPort({ host: HOST })));
  const routes = ports.map((port) => `"nats://${HOST}:${port}"`);
  const nodeConfig = (port: number, at: number): string =>
    `server_name: node${at}\ncluster { name: recado, listen: "${HOST}:${port}", routes: [${routes}] }`;
  return Promise.all(ports.map((port, at) => natsServer(programs, { tls, config: nodeConfig(port, at) })));
}

/** Starts PgBouncer in transaction mode, with default settings otherwise. `users` maps names to passwords. */
export const pgBouncer = (
  command: [string, ...string[]],
  postgres: Server,
  users: Record<string, string>,
  tls?: Certificate,
): Promise<Server> =>
  Server.launch({
    name: 'pgbouncer',
    files: (port) => ({
      ...pemFiles(tls),
      'users.txt': Object.entries(users)
        .map(([name, password]) => `"${name}" "${password}"\n`)
        .join(''),
      'pgbouncer.ini': [
        `[databases]\n* = host=${HOST} port=${postgres.port}`,
        `[pgbouncer]\nlisten_addr = ${HOST}\nlisten_port = ${port}\nunix_socket_dir =`,
        'pool_mode = transaction\nauth_type = scram-sha-256\nauth_file = users.txt\nserver_tls_sslmode = prefer',
        tls
          ? 'client_tls_sslmode = require\nclient_tls_cert_file = tls.crt\nclient_tls_key_file = tls.key\n'
          : '',
      ].join('\n'),
    }),
    run: () => [...command, 'pgbouncer.ini'],
    ready: /process up/,
  });
