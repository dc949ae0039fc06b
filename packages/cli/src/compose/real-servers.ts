import type { ServiceName } from '@recado/contracts';
import { type Log, sql, waitForServer } from '@recado/platform';
import { Database } from '@recado/platform/database/database';
import type { Driver } from '@recado/platform/database/driver';
import { type Addresses, type DatabaseAddress, isPostgres } from './addresses.ts';
import { pgvectorFault } from './pgvector.ts';
import type { Servers } from './servers.ts';
import type { Setup } from './setup.ts';

type Host = Pick<Setup, 'settings' | 'log' | 'stack'>;
type Brokers = Pick<Servers, 'transport' | 'queues' | 'checks'>;

export async function realServers({ databases, brokers }: Addresses, host: Host): Promise<Servers> {
  const opened = new Map<ServiceName, Database>();
  const pools = new Map<string, Driver>();
  for (const address of databases) {
    const db = await connect(address, pools, host);
    for (const service of address.services) opened.set(service, db);
  }
  return {
    ...(await ('postgres' in brokers
      ? onPostgres(brokers.postgres, pools, host)
      : onNatsAndRedis(brokers, [...opened.keys()], host))),
    database: (service) => opened.get(service) as Database,
    urlOf: (service) => databases.find(({ services }) => services.includes(service))?.url,
    alone: false,
  };
}

export async function openDatabase(
  { url, setting }: DatabaseAddress,
  poolSize?: number,
  log?: Log,
): Promise<Database> {
  const open = isPostgres(url)
    ? (await import('@recado/platform/database/postgres')).openPostgres
    : (await import('@recado/platform/database/mysql')).openMysql;
  return open(url, poolSize, log?.child({ setting }));
}

async function connect(address: DatabaseAddress, pools: Map<string, Driver>, host: Host): Promise<Database> {
  const { settings, log, stack } = host;
  const db = await waitForServer(address.setting, async () => {
    if (isPostgres(address.url)) return new Database(await postgresPool(address, pools, host));
    const mysql = await openDatabase(address, settings.DATABASE_POOL_SIZE, log);
    stack.defer(() => mysql.close());
    return mysql;
  });
  await waitForServer(address.setting, () => db.run(sql`select 1`));
  const fault = address.services.includes('embedding') && (await pgvectorFault(db));
  if (fault) log.warn(fault);
  return db;
}

/** The services and the queues that are in one database share one pool. */
async function postgresPool(
  { url, setting }: Pick<DatabaseAddress, 'url' | 'setting'>,
  pools: Map<string, Driver>,
  { settings, log, stack }: Host,
): Promise<Driver> {
  const known = pools.get(url);
  if (known) return known;
  const { postgresDriver } = await import('@recado/platform/database/postgres');
  const pool = postgresDriver(url, settings.DATABASE_POOL_SIZE, log.child({ setting }));
  stack.defer(pool.close);
  pools.set(url, pool);
  return pool;
}

async function onPostgres(url: string, pools: Map<string, Driver>, host: Host): Promise<Brokers> {
  const { postgresBus } = await import('./postgres-bus.ts');
  const { postgresQueues, prepareQueues } = await import('@recado/platform/work/queues/postgres');
  const { channel } = await waitForServer('DATABASE_URL', () => prepareQueues(url));
  const transport = await postgresBus(url, host.settings.DATABASE_DIRECT_URL, channel, host.log);
  host.stack.defer(transport.close);
  const queues = postgresQueues(await postgresPool({ url, setting: 'DATABASE_URL' }, pools, host), transport);
  host.stack.defer(queues.close);
  return { transport, queues, checks: { 'queue database': queues.check } };
}

async function onNatsAndRedis(
  { nats, redis }: { nats: string; redis: string },
  running: ServiceName[],
  { settings: { NATS_CREDS, RECADO_NAMESPACE }, log, stack }: Host,
): Promise<Brokers> {
  const { connectNats } = await import('@recado/platform/bus/nats');
  const { connectRedis } = await import('@recado/platform/work/queues/redis');
  const transport = await connectNats({ url: nats, credentials: NATS_CREDS }, log, RECADO_NAMESPACE, running);
  stack.defer(transport.close);
  const queues = await connectRedis(redis, log, RECADO_NAMESPACE);
  stack.defer(queues.close);
  return { transport, queues, checks: { NATS: transport.check, Redis: queues.check } };
}
