// `npm run servers`: the four real servers for a developer, until Ctrl-C. Their data is thrown away.
import { findPrograms, mysqlServer, natsServer, postgresServer, provision, redisServer } from './index.ts';

const programs = await findPrograms().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
const servers = await Promise.all([
  postgresServer(programs),
  mysqlServer(programs),
  redisServer(programs),
  natsServer(programs),
]);
const [postgres, mysql, redis, nats] = servers;

const settings = {
  NATS_URL: `nats://127.0.0.1:${nats.port}`,
  REDIS_URL: `redis://127.0.0.1:${redis.port}`,
  ...(await provision({ postgres: postgres.port, mysql: mysql.port }, 'recado')),
};
console.log('# The servers run until Ctrl-C. In another terminal:');
for (const [name, value] of Object.entries(settings)) console.log(`export ${name}=${value}`);
console.log('node scripts/shop.mjs serve ingest agent memory embedding');

const stop = (): Promise<never> =>
  Promise.all(servers.map((server) => server.remove())).then(() => process.exit(0));
process.on('SIGINT', stop).on('SIGTERM', stop);
