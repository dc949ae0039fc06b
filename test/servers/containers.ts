// Local servers in place of the official images, each set up from its Compose service as the image would be.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { mysqlServer, natsServer, postgresServer, redisServer } from '@recado/infra';
import { query } from '../behaviour/stores.ts';

const mounted = ({ volumes }, place) => volumes.filter(({ target }) => target.startsWith(place));

/** Runs a service that only gives a script to the Postgres image. */
export function runToCompletion(service, servers, programs) {
  const [shell, script] = service.entrypoint;
  const [{ source }] = mounted(service, script);
  const PATH = `${dirname(programs.postgres)}:${process.env.PATH}`;
  const PGPORT = servers[service.environment.PGHOST].port;
  execFileSync(shell, [source], { env: { ...service.environment, PATH, PGHOST: '127.0.0.1', PGPORT } });
}

export const CONTAINERS = {
  async postgres(service, programs) {
    const server = await postgresServer(programs, { more: service.command.slice(1) });
    const PATH = `${dirname(programs.postgres)}:${process.env.PATH}`;
    const env = { ...service.environment, PATH, PGHOST: '127.0.0.1', PGPORT: server.port };
    for (const { source } of mounted(service, '/docker-entrypoint-initdb.d/'))
      execFileSync('sh', [source], { env });
    return server;
  },

  async mysql({ command, environment: { MYSQL_DATABASE, MYSQL_USER, MYSQL_PASSWORD } }, programs) {
    const server = await mysqlServer(programs, { more: command });
    await query(
      `mysql://root@127.0.0.1:${server.port}`,
      `create database ${MYSQL_DATABASE}`,
      `create user ${MYSQL_USER} identified by '${MYSQL_PASSWORD}'`,
      `grant all on ${MYSQL_DATABASE}.* to ${MYSQL_USER}`,
    );
    return server;
  },

  redis: ({ command }, programs) => redisServer(programs, { more: command.slice(1) }),

  nats(service, programs) {
    const [{ source }] = mounted(service, service.command[service.command.indexOf('--config') + 1]);
    // The folder and the monitor's port are the container's, and `sync_interval` is newer than Debian's NATS.
    const config = readFileSync(source, 'utf8').replace(/^\s*(store_dir|http|sync_interval):.*$/gm, '');
    return natsServer(programs, { config });
  },
};
