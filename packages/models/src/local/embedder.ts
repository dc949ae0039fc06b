import { messageOf } from '@recado/text';
import type { Embedder } from '../embedder.ts';
import { ModelError } from '../errors.ts';
import { type LocalPlaces, loadLocal } from './load.ts';

export function localEmbedder(name: string, places: LocalPlaces): Promise<Embedder> {
  return loadLocal(name, places, async ({ pipeline }, id, options) => {
    const extract = await pipeline('feature-extraction', id, options);
    const vectorOf = async (text: string): Promise<number[]> => [
      ...(await extract(text, { pooling: 'mean' })).data,
    ];

    return {
      name,
      provider: 'local',
      dimensions: (await vectorOf('a')).length,
      // The model blocks the event loop while it runs, and in a batch a text's vector would depend on the others.
      batchSize: 1,
      minSimilarity: 0.2,
      embed: (texts) =>
        Promise.all(texts.map(vectorOf)).catch((error: unknown) => {
          throw new ModelError('rejected', messageOf(error));
        }),
    };
  });
}
