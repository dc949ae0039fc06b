import type { ServiceName } from '@recado/contracts';
import { type Log, type Stack, sql, waitForServer } from '@recado/platform';
import { connectNats } from '@recado/platform/bus/nats';
import { connectRedis } from '@recado/platform/work/queues/redis';
import { required, type Settings } from '../config/settings.ts';
import { type Servers, upperCase } from './servers.ts';

const databaseSetting = (service: ServiceName): `${Uppercase<ServiceName>}_DATABASE_URL` =>
  `${upperCase(service)}_DATABASE_URL`;

export const serverUrls = (
  names: ServiceName[],
  settings: Settings,
): Record<ReturnType<typeof databaseSetting> | 'NATS_URL' | 'REDIS_URL', string> =>
  required(settings, ['NATS_URL', 'REDIS_URL', ...names.map(databaseSetting)]);

export async function realServers(
  urls: ReturnType<typeof serverUrls>,
  log: Log,
  stack: Stack,
): Promise<Servers> {
  const transport = await connectNats(urls.NATS_URL, log);
  stack.defer(transport.close);
  const queues = await connectRedis(urls.REDIS_URL, log);
  stack.defer(queues.close);

  return {
    transport,
    queues,
    alone: false,
    async database(service) {
      const url = urls[databaseSetting(service)];
      const db = url.startsWith('mysql:')
        ? (await import('@recado/platform/database/mysql')).openMysql(url)
        : (await import('@recado/platform/database/postgres')).openPostgres(url);
      stack.defer(() => db.close());
      await waitForServer(databaseSetting(service), () => db.run(sql`select 1`));
      return db;
    },
  };
}
