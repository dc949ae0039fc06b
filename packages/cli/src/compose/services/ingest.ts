import { ingestService } from '@recado/ingest';
import type { ServiceDefinition } from '@recado/platform';
import type { Setup } from '../setup.ts';

export async function define({ config }: Setup): Promise<ServiceDefinition<'ingest'>> {
  return ingestService(config.apps);
}
