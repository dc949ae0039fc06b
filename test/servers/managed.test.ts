// Servers as a host provides them: TLS from a private authority, PgBouncer in transaction mode, and a NATS cluster.
import {
  findPgBouncer,
  mysqlServer,
  natsCluster,
  PASSWORD,
  pgBouncer,
  postgresServer,
  provision,
  redisServer,
  vectorDatabase,
} from '@recado/infra';
import { sharedServers, TcpProxy } from '@recado/testing';
import { connect } from 'nats';
import { describe, expect, test } from 'vitest';
import { openPostgres } from '../../packages/platform/src/database/postgres.ts';
import { sql } from '../../packages/platform/src/index.ts';
import { newSession, useRecado } from '../behaviour/recado.ts';
import { remembering } from '../behaviour/remembering.ts';
import { restarts } from '../behaviour/restarts.ts';
import { turns } from '../behaviour/turns.ts';
import { useCertificate } from './certificate.ts';
import { diagnosis, useScratch } from './scratch.ts';

const { programs } = sharedServers();
const { tls, authority } = useCertificate();
const keep = useScratch();
const [postgres, mysql, redis, nodes] = await Promise.all(
  [postgresServer, mysqlServer, redisServer, natsCluster].map((start) => keep(start(programs, { tls }))),
);
const users = ['apart_ingest', 'apart_agent', 'apart_embedding', 'whole'].map((name) => [name, PASSWORD]);
const pooler = await keep(pgBouncer(await findPgBouncer(), postgres, Object.fromEntries(users), tls));
const direct = await provision({ postgres: postgres.port, mysql: mysql.port }, 'apart');

const named = (url) => url.replace('127.0.0.1', 'localhost');
const pooled = (url) =>
  `${named(url).replace(`:${postgres.port}/`, `:${pooler.port}/`)}?sslmode=verify-full&sslrootcert=${authority}`;
const REDIS_URL = `rediss://localhost:${redis.port}`;

describe('one Postgres, behind PgBouncer', () => {
  const recado = useRecado('one Postgres', {
    scriptsBySession: true,
    urls: async () => ({ DATABASE_URL: pooled(await vectorDatabase(postgres.port, 'whole')) }),
  });
  turns(recado);

  test('a long statement is waited for', async () => {
    const db = await keep(openPostgres(recado.deployment.settings.DATABASE_URL));
    expect(
      await db.transaction((tx) => tx.one(sql`select ${'slept'}::text as did, pg_sleep(8)`)),
    ).toMatchObject({ did: 'slept' });
  });
});

describe('separate workers', () => {
  const recado = useRecado('real servers', {
    scriptsBySession: true,
    processes: [
      ['ingest', 'memory'],
      ['agent', 'embedding'],
    ],
    urls: async () => ({
      INGEST_DATABASE_URL: pooled(direct.INGEST_DATABASE_URL),
      AGENT_DATABASE_URL: pooled(direct.AGENT_DATABASE_URL),
      EMBEDDING_DATABASE_URL: pooled(direct.EMBEDDING_DATABASE_URL),
      MEMORY_DATABASE_URL: `${named(direct.MEMORY_DATABASE_URL)}?ssl-mode=VERIFY_IDENTITY&ssl-ca=${authority}`,
      NATS_URL: nodes.map(({ port }) => `tls://localhost:${port}`).join(', '),
      REDIS_URL,
      NODE_EXTRA_CA_CERTS: authority,
    }),
  });
  remembering(recado);
  restarts(recado);

  test('streams have three replicas, and turns go on when the node that leads one is lost', async () => {
    const nats = await connect({ servers: `localhost:${nodes[0].port}`, tls: { caFile: authority } });
    const streams = await (await nats.jetstreamManager()).streams.list().next();
    await nats.close();
    expect(streams.map(({ config }) => config.num_replicas)).toEqual([3, 3, 3, 3]);

    const { leader } = streams.find(({ config }) => config.name === 'recado-agent').cluster;
    await nodes[Number(leader.slice('node'.length))].kill();

    const session = newSession();
    expect((await recado.api.say(session.path, 'um nó caiu')).status).toBe('answered');
    await recado.api.finish(session.path);
    expect((await recado.api.search(session.memory, 'caiu')).memories).not.toEqual([]);
    await recado.deployment.kill('agent');
    await recado.deployment.startMissing();
    expect((await recado.api.say(session.path, 'e ainda sobe')).status).toBe('answered');
  });
});

describe.concurrent('a URL that asks for TLS', () => {
  const { AGENT_DATABASE_URL: pg, MEMORY_DATABASE_URL: my } = direct;

  test.each([
    ['AGENT', `${pg}?sslmode=require`, /^ok/],
    ['AGENT', `${pg}?sslmode=verify-ca&sslrootcert=${authority}`, /^ok/],
    ['AGENT', `${pg}?sslmode=verify-full&sslrootcert=${authority}`, /host name that is in its certificate/],
    ['AGENT', `${named(pg)}?sslmode=verify-full`, /sslrootcert=FILE/],
    ['AGENT', pg, /Add \?sslmode=/],
    ['MEMORY', `${named(my)}?ssl-mode=VERIFY_IDENTITY`, /sslrootcert=FILE/],
  ])('is checked as far as it says: %#', async (service, url, line) => {
    const setting = `${service}_DATABASE_URL`;
    expect(await diagnosis(setting, { [setting]: url })).toMatch(line);
  });

  test.each(['ssl-mode=REQUIRED', 'ssl={"rejectUnauthorized":false}'])(
    'encrypts MySQL, with %s',
    async (asking) => {
      const proxy = await keep(TcpProxy.before(my));
      expect(await diagnosis('MEMORY', { MEMORY_DATABASE_URL: `${proxy.url}?${asking}` })).toMatch(/^ok/);
      expect(proxy.openings).toEqual([expect.not.stringContaining('apart_memory')]);
    },
  );

  test('tells Redis which host it wants', async () => {
    const proxy = await keep(TcpProxy.before(REDIS_URL));
    expect(await diagnosis('REDIS_URL', { REDIS_URL: proxy.url, NODE_EXTRA_CA_CERTS: authority })).toMatch(
      /^ok/,
    );
    expect(proxy.openings).toEqual([expect.stringContaining('localhost')]);
  });
});
