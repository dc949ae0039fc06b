// `npm run servers`: the four real servers for a developer, until Ctrl-C. Their data is thrown away.
import { launchServers } from './launch.ts';

const { servers, settings } = await launchServers().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});

console.log('# The servers run until Ctrl-C. In another terminal:');
for (const [name, value] of Object.entries(settings)) console.log(`export ${name}=${value}`);
console.log('node scripts/shop.mjs serve ingest agent memory embedding reports');

async function stop(): Promise<never> {
  await Promise.all(Object.values(servers).map((server) => server.remove()));
  process.exit(0);
}
process.on('SIGINT', stop).on('SIGTERM', stop);
