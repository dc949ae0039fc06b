import { memoryService } from '@recado/memory';
import type { ServiceDefinition } from '@recado/platform';

export async function define(): Promise<ServiceDefinition<'memory'>> {
  return memoryService();
}
