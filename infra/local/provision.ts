import { createConnection } from 'mysql2/promise';
import pg from 'pg';

type DatabaseUrls = Record<`${'INGEST' | 'AGENT' | 'MEMORY' | 'EMBEDDING'}_DATABASE_URL`, string>;

/** Gives each service a database and a user of its own, as Compose does. Without MySQL, memory is on Postgres. */
export async function provision(
  ports: { postgres: number; mysql?: number },
  prefix: string,
): Promise<DatabaseUrls> {
  const urls = {
    INGEST_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_ingest`),
    AGENT_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_agent`),
    MEMORY_DATABASE_URL: await (ports.mysql
      ? mysqlDatabase(ports.mysql, `${prefix}_memory`)
      : postgresDatabase(ports.postgres, `${prefix}_memory`)),
    EMBEDDING_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_embedding`),
  };
  await asSuperuser(ports.postgres, `${prefix}_embedding`, ['create extension vector']);
  return urls;
}

async function postgresDatabase(port: number, name: string): Promise<string> {
  await asSuperuser(port, 'postgres', [
    `create role ${name} login`,
    `create database ${name} owner ${name}`,
    `revoke connect on database ${name} from public`,
  ]);
  return `postgres://${name}@127.0.0.1:${port}/${name}`;
}

async function asSuperuser(port: number, database: string, statements: string[]): Promise<void> {
  const client = new pg.Client({ host: '127.0.0.1', port, user: 'postgres', database });
  await client.connect();
  try {
    for (const statement of statements) await client.query(statement);
  } finally {
    await client.end();
  }
}

async function mysqlDatabase(port: number, name: string): Promise<string> {
  const client = await createConnection({ host: '127.0.0.1', port, user: 'root', multipleStatements: true });
  await client
    .query(`create database ${name}; create user ${name}; grant all on ${name}.* to ${name}`)
    .finally(() => client.end());
  return `mysql://${name}@127.0.0.1:${port}/${name}`;
}
