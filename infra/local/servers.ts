import { join } from 'node:path';
import type { Programs } from './programs.ts';
import { Server } from './server.ts';

export const postgresServer = ({ postgres, initdb }: Programs): Promise<Server> =>
  Server.launch({
    name: 'postgres',
    prepare: (folder) => [
      initdb,
      '-D',
      folder,
      '-U',
      'postgres',
      '-A',
      'trust',
      '-E',
      'UTF8',
      '--locale=C',
      '--no-sync',
    ],
    run: (folder, port) => [
      postgres,
      '-D',
      folder,
      '-h',
      '127.0.0.1',
      '-p',
      `${port}`,
      '-k',
      '',
      '-N',
      '400',
    ],
    ready: /ready to accept connections/,
    killSignal: 'SIGQUIT',
  });

export const mysqlServer = ({ mysqld }: Programs): Promise<Server> =>
  Server.launch({
    name: 'mysql',
    prepare: (folder) => [mysqld, '--no-defaults', '--initialize-insecure', `--datadir=${folder}`],
    run: (folder, port) => [
      mysqld,
      '--no-defaults',
      `--datadir=${folder}`,
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--socket=${join(folder, 'socket')}`,
      '--mysqlx=OFF',
      '--skip-log-bin',
      '--performance-schema=OFF',
      '--max-allowed-packet=256M',
    ],
    ready: /ready for connections/,
  });

export const redisServer = ({ redis }: Programs): Promise<Server> =>
  Server.launch({
    name: 'redis',
    run: (_folder, port) => [
      redis,
      '--bind',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--save',
      '',
      '--appendonly',
      'yes',
    ],
    ready: /Ready to accept connections/,
  });

export const natsServer = ({ nats }: Programs): Promise<Server> =>
  Server.launch({
    name: 'nats',
    run: (folder, port) => [
      nats,
      '--jetstream',
      '--store_dir',
      folder,
      '--addr',
      '127.0.0.1',
      '--port',
      `${port}`,
    ],
    ready: /Server is ready/,
  });
