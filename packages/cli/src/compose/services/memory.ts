import { memoryService } from '@recado/memory';
import type { Prepared, Setup } from '../setup.ts';

export async function prepare({ config }: Setup): Promise<Prepared<'memory'>> {
  return { definition: memoryService(config.apps) };
}
