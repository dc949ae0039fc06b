// The build runs this, so that no test has to wait for the migrations. They also make an installation's secrets,
// which is why only tests may start from the result.
import { SERVICES } from '@recado/contracts';
import { migrateService } from '@recado/platform';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { serversIn } from '../compose/embedded.ts';
import { prepareServices } from '../compose/start.ts';
import { planFor } from './plan.ts';

export async function migratedPostgres(): Promise<EmbeddedPostgres['pglite']> {
  const postgres = await EmbeddedPostgres.inMemory();
  const { database } = await serversIn(postgres);
  for (const { definition } of await prepareServices({ ...planFor({ apps: {} }, true), names: SERVICES }))
    await migrateService(definition, database(definition.name));
  return postgres.pglite;
}
