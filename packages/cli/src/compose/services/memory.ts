import { memoryService } from '@recado/memory';
import type { ServiceDefinition } from '@recado/platform';
import type { Setup } from '../setup.ts';

export async function define({ config }: Setup): Promise<ServiceDefinition<'memory'>> {
  return memoryService(config.apps);
}
