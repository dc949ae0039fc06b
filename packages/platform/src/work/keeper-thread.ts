// The keeper's thread. It connects to the database only while the main thread is silent.
import { parentPort, workerData } from 'node:worker_threads';
import type { KeeperNews, KeeperSettings } from './keeper.ts';

/** A process that is blocked for longer is stuck, and loses its lanes. */
const MAX_BLOCKED_MS = 60_000;

const { service, databaseUrl, leaseMs } = workerData as KeeperSettings;
const held = new Map<string, string>();
let heardAt = 0;

parentPort?.on('message', ({ lane, lease, isHeld }: KeeperNews) => {
  heardAt = Date.now();
  if (isHeld) held.set(lease, lane);
  else held.delete(lease);
});

setInterval(() => {
  const silentMs = Date.now() - heardAt;
  if (held.size > 0 && silentMs > leaseMs / 3 && silentMs < MAX_BLOCKED_MS) renew().catch(() => {});
}, leaseMs / 5);

/** A lane that the main thread has locked cannot be claimed either. */
async function renew(): Promise<void> {
  const { withPostgres } = await import('../database/postgres.ts');
  const renewal = `
    update ${service}_lanes set held_until = $1
    where id in (select id from ${service}_lanes where id = any($2) and lease = any($3) for update skip locked)`;
  const values = [Date.now() + leaseMs, [...held.values()], [...held.keys()]];
  await withPostgres(databaseUrl, (client) => client.query(renewal, values), leaseMs);
}
