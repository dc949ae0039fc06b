import { type Sql, sql } from '@recado/platform';
import { dialNats } from '@recado/platform/bus/nats';
import { canHear, isBehindPooler } from '@recado/platform/database/channel';
import { POOL_SIZE } from '@recado/platform/database/driver';
import { inspectRedis } from '@recado/platform/work/queues/redis';
import { allServices, type DatabaseAddress, findDatabases } from '../compose/addresses.ts';
import { pgvectorFault } from '../compose/pgvector.ts';
import { BEHIND_POOLER, HEARS_NOTHING } from '../compose/postgres-bus.ts';
import { openDatabase } from '../compose/real-servers.ts';
import type { Settings } from '../config/settings.ts';
import type { Check } from './check.ts';

const MYSQL_PACKET_BYTES = 256 * 2 ** 20;
/** Outside its pool, a process has one connection that listens, and now and then one that renews leases or checks a silence. */
const EXTRA_CONNECTIONS = 2;

export function serverChecks(settings: Settings): Check[] {
  const { NATS_URL, NATS_CREDS, REDIS_URL, RECADO_NAMESPACE, DATABASE_URL, DATABASE_DIRECT_URL } = settings;
  const checks: Check[] = findDatabases(allServices(settings), settings).map((address) => ({
    subject: address.setting,
    run: () => tryDatabase(address, address.setting === 'DATABASE_URL' && !REDIS_URL, settings),
  }));
  if (DATABASE_URL && DATABASE_DIRECT_URL && !REDIS_URL)
    checks.push({
      subject: 'DATABASE_DIRECT_URL',
      run: async () => ((await canHear(DATABASE_DIRECT_URL, DATABASE_URL)) ? [] : [HEARS_NOTHING]),
    });
  if (NATS_URL || REDIS_URL) {
    const natsFaults = (url: string): Promise<string[]> =>
      dialNats({ url, credentials: NATS_CREDS }).then(({ nats }) => nats.close().then(() => []));
    checks.push(
      {
        subject: 'NATS_URL',
        run: async () => (NATS_URL ? natsFaults(NATS_URL) : [bothOrNeither('REDIS_URL')]),
      },
      {
        subject: 'REDIS_URL',
        run: async () =>
          REDIS_URL ? inspectRedis(REDIS_URL, RECADO_NAMESPACE) : [bothOrNeither('NATS_URL')],
      },
    );
  }
  return checks;
}

const bothOrNeither = (other: string): string => `Set it, or unset ${other} to run on Postgres alone.`;

async function tryDatabase(
  address: DatabaseAddress,
  holdsQueues: boolean,
  settings: Settings,
): Promise<string[]> {
  const db = await openDatabase(address);
  try {
    await db.check();
    const faults = await (db.dialect === 'mysql' ? mysqlFaults(db) : postgresFaults(db, holdsQueues));
    if (address.services.includes('embedding')) faults.push(await pgvectorFault(db));
    if (holdsQueues) faults.push(await connectionFault(db, address.url, settings));
    return faults.filter((fault) => typeof fault === 'string');
  } finally {
    await db.close();
  }
}

type Fault = string | false | undefined;

async function postgresFaults(db: Sql, holdsQueues: boolean): Promise<Fault[]> {
  const { encoding, mayAddTables, mayHaveQueues } = await db.one<Record<string, unknown>>(sql`
    select current_setting('server_encoding') as encoding,
      has_schema_privilege(current_schema(), 'create') as may_add_tables,
      has_database_privilege(current_database(), 'create') as may_have_queues`);
  return [
    encoding !== 'UTF8' && `Its encoding is ${encoding}. Create the database with encoding UTF8.`,
    (!mayAddTables || (holdsQueues && !mayHaveQueues)) &&
      'This user may not create all that Recado needs. Make it the owner of the database.',
  ];
}

/** Behind a pooler the server's limit is not checked, since the pooler keeps to it. */
async function connectionFault(db: Sql, url: string, settings: Settings): Promise<Fault> {
  if (await isBehindPooler(url)) return !settings.DATABASE_DIRECT_URL && BEHIND_POOLER;
  const { allowed } = await db.one<{ allowed: number }>(sql`
    select least(
      current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
      (select nullif(rolconnlimit, -1) from pg_roles where rolname = session_user),
      (select nullif(datconnlimit, -1) from pg_database where datname = current_database())) as allowed`);
  const needed = (settings.DATABASE_POOL_SIZE ?? POOL_SIZE) + EXTRA_CONNECTIONS;
  return (
    allowed < needed &&
    `It allows ${allowed} connections, and a copy uses up to ${needed}. Raise that limit, or lower DATABASE_POOL_SIZE.`
  );
}

async function mysqlFaults(db: Sql): Promise<Fault[]> {
  const { version, packet, hasCollation } = await db.one<Record<string, unknown>>(sql`
    select version() as version, @@max_allowed_packet as packet,
      exists (select 1 from information_schema.collations where collation_name = 'utf8mb4_0900_bin') as has_collation`);
  return [
    !hasCollation && `It is version ${version}. Use MySQL 8.0.17 or later.`,
    Number(packet) < MYSQL_PACKET_BYTES && 'The largest events will not fit. Set max_allowed_packet to 256M.',
  ];
}
