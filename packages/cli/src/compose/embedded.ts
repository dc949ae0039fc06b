import { join, resolve } from 'node:path';
import type { Settings, Stack } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { lockFolder } from '@recado/platform/folder-lock';
import { embeddedQueues } from '@recado/platform/queue/pglite';
import type { Servers } from './servers.ts';

export async function embeddedServers(settings: Settings, stack: Stack): Promise<Servers> {
  const folder = resolve(settings.RECADO_DATA_DIR);
  stack.defer(await lockFolder(folder));
  const postgres = await EmbeddedPostgres.open(join(folder, 'postgres'));
  stack.defer(() => postgres.close());

  return {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    database: async () => postgres.database(),
    alone: true,
  };
}
