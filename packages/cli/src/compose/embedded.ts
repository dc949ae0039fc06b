import { join } from 'node:path';
import type { Log, Stack } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { startVacuum } from '@recado/platform/database/vacuum';
import { embeddedQueues } from '@recado/platform/work/queues/pglite';
import type { Servers } from './servers.ts';

export async function embeddedServers(folder: string, log: Log, stack: Stack): Promise<Servers> {
  const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
  stack.defer(() => postgres.close());
  const servers = await serversIn(postgres);
  stack.defer(startVacuum(postgres.database(), log));
  return servers;
}

export async function serversIn(postgres: EmbeddedPostgres): Promise<Servers> {
  return {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    database: () => postgres.database(),
    checks: {},
    alone: true,
  };
}
