import { ingestService } from '@recado/ingest';
import type { ServiceDefinition } from '@recado/platform';

export async function define(): Promise<ServiceDefinition<'ingest'>> {
  return ingestService();
}
