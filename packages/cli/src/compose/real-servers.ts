import type { ServiceName } from '@recado/contracts';
import { type Database, type Log, sql, waitForServer } from '@recado/platform';
import { POOL_SIZE } from '@recado/platform/database/driver';
import { type Addresses, type DatabaseAddress, isPostgres } from './addresses.ts';
import { pgvectorFault } from './pgvector.ts';
import type { Servers } from './servers.ts';
import type { Setup } from './setup.ts';

type Host = Pick<Setup, 'settings' | 'log' | 'stack'>;
type Brokers = Pick<Servers, 'transport' | 'queues' | 'checks'>;

export async function realServers({ databases, brokers }: Addresses, host: Host): Promise<Servers> {
  const opened = new Map<ServiceName, Database>();
  for (const address of databases) {
    const db = await connect(address, host);
    for (const service of address.services) opened.set(service, db);
  }
  return {
    ...(await ('postgres' in brokers ? onPostgres(brokers.postgres, host) : onNatsAndRedis(brokers, host))),
    database: (service) => opened.get(service) as Database,
    urlOf: (service) => databases.find(({ services }) => services.includes(service))?.url,
    alone: false,
  };
}

/** Services on one database share a pool. Its default size lets two copies fit in Postgres's default connection limit. */
export async function openDatabase(
  { url, setting, services }: DatabaseAddress,
  poolSize: number = POOL_SIZE * Math.min(services.length, 2),
  log?: Log,
): Promise<Database> {
  const open = isPostgres(url)
    ? (await import('@recado/platform/database/postgres')).openPostgres
    : (await import('@recado/platform/database/mysql')).openMysql;
  return open(url, poolSize, log?.child({ setting }));
}

async function connect(address: DatabaseAddress, { settings, log, stack }: Host): Promise<Database> {
  const db = await waitForServer(address.setting, () =>
    openDatabase(address, settings.DATABASE_POOL_SIZE, log),
  );
  stack.defer(() => db.close());
  await waitForServer(address.setting, () => db.run(sql`select 1`));
  const fault = address.services.includes('embedding') && (await pgvectorFault(db));
  if (fault) log.warn(fault);
  return db;
}

async function onPostgres(url: string, { log, stack }: Host): Promise<Brokers> {
  const { localTransport } = await import('@recado/platform/bus/local');
  const { postgresQueues } = await import('@recado/platform/work/queues/postgres');
  const queues = await waitForServer('DATABASE_URL', () =>
    postgresQueues(url, log.child({ setting: 'DATABASE_URL' })),
  );
  stack.defer(queues.close);
  return { transport: localTransport(), queues, checks: { 'queue database': queues.check } };
}

async function onNatsAndRedis(
  { nats, redis }: { nats: string; redis: string },
  { settings: { NATS_CREDS, RECADO_NAMESPACE }, log, stack }: Host,
): Promise<Brokers> {
  const { connectNats } = await import('@recado/platform/bus/nats');
  const { connectRedis } = await import('@recado/platform/work/queues/redis');
  const transport = await connectNats({ url: nats, credentials: NATS_CREDS }, log, RECADO_NAMESPACE);
  stack.defer(transport.close);
  const queues = await connectRedis(redis, log, RECADO_NAMESPACE);
  stack.defer(queues.close);
  return { transport, queues, checks: { NATS: transport.check, Redis: queues.check } };
}
