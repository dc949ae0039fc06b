import { createConnection } from 'mysql2/promise';
import pg from 'pg';

/** With characters that a URL must escape, as generated passwords have. */
export const PASSWORD = 'p@ss/w:rd';
const credentials = (name: string): string => `${name}:${encodeURIComponent(PASSWORD)}`;

type DatabaseUrls = Record<`${'INGEST' | 'AGENT' | 'MEMORY' | 'EMBEDDING' | 'REPORTS'}_DATABASE_URL`, string>;

/** Gives each service a database and a user of its own, as Compose does. Without MySQL, memory is on Postgres. */
export async function provision(
  ports: { postgres: number; mysql?: number },
  prefix: string,
): Promise<DatabaseUrls> {
  return {
    INGEST_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_ingest`),
    AGENT_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_agent`),
    MEMORY_DATABASE_URL: await (ports.mysql
      ? mysqlDatabase(ports.mysql, `${prefix}_memory`)
      : postgresDatabase(ports.postgres, `${prefix}_memory`)),
    EMBEDDING_DATABASE_URL: await vectorDatabase(ports.postgres, `${prefix}_embedding`),
    REPORTS_DATABASE_URL: await postgresDatabase(ports.postgres, `${prefix}_reports`),
  };
}

/** A Postgres database with pgvector, which can also hold a whole Recado. */
export async function vectorDatabase(port: number, name: string): Promise<string> {
  const url = await postgresDatabase(port, name);
  await asSuperuser(port, name, ['create extension vector']);
  return url;
}

async function postgresDatabase(port: number, name: string): Promise<string> {
  await asSuperuser(port, 'postgres', [
    `create role ${name} login password '${PASSWORD}'`,
    `create database ${name} owner ${name}`,
    `revoke connect on database ${name} from public`,
  ]);
  return `postgres://${credentials(name)}@127.0.0.1:${port}/${name}`;
}

export async function asSuperuser(port: number, database: string, statements: string[]): Promise<void> {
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
    .query(
      `create database ${name}; create user ${name} identified by '${PASSWORD}'; grant all on ${name}.* to ${name}`,
    )
    .finally(() => client.end());
  return `mysql://${credentials(name)}@127.0.0.1:${port}/${name}`;
}
