import { findPrograms, mysqlServer, postgresServer, type Server } from '@recado/infra';
import { SHARED_SERVERS, type SharedServers } from './shared-servers.ts';

/** No test kills these two, so they need not wait for the disk. Postgres's default compression takes 0.1 s for a photo. */
const QUICK = {
  postgres: { more: ['--fsync=off', '--full_page_writes=off', '--default_toast_compression=lz4'] },
  mysql: { more: ['--innodb-flush-log-at-trx-commit=0', '--innodb-doublewrite=OFF'] },
};

export default async function setup(): Promise<() => Promise<void>> {
  let servers: [Server, Server];
  try {
    const programs = await findPrograms();
    servers = await Promise.all([
      postgresServer(programs, QUICK.postgres),
      mysqlServer(programs, QUICK.mysql),
    ]);
    const shared: SharedServers = { programs, postgres: servers[0].port, mysql: servers[1].port };
    process.env[SHARED_SERVERS] = JSON.stringify(shared);
  } catch (error) {
    if (process.env.CI === 'true')
      throw new Error('With CI=true the real servers are required', { cause: error });
    const rule = '!'.repeat(100);
    const warn = async (): Promise<void> =>
      console.warn(
        `\n${rule}\nSKIPPED: every test on real NATS, Redis, Postgres and MySQL.\n${error}\n${rule}\n`,
      );
    await warn();
    return warn;
  }
  return async () => void (await Promise.all(servers.map((server) => server.remove())));
}
