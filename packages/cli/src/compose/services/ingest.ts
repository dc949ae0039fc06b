import { ingestService, openChannels } from '@recado/ingest';
import type { ServiceDefinition } from '@recado/platform';
import type { Setup } from '../setup.ts';

export async function define({ config }: Setup): Promise<ServiceDefinition<'ingest'>> {
  return ingestService(config.apps, await openChannels(config.apps));
}
