import type { Access } from '../access.ts';
import { openaiCredential } from '../credential.ts';
import type { Embedder } from '../embedder.ts';
import { openaiClient, openaiError, servedName } from './client.ts';

export function openaiEmbedder(name: string, dimensions: number, access: Access): Embedder {
  const { embeddings } = openaiClient(access);
  /** A model with a fixed size refuses the `dimensions` parameter, even if the value is right. */
  let takesDimensions = true;

  const embed: Embedder['embed'] = async (input, purpose, signal, onTokens) => {
    const size = takesDimensions ? { dimensions } : undefined;
    try {
      // By default the SDK asks for base64, which not every server supports.
      const request = { model: servedName(name), input, encoding_format: 'float' as const, ...size };
      const { data, usage } = await embeddings.create(request, { signal });
      if (Number.isInteger(usage?.prompt_tokens)) onTokens?.(usage.prompt_tokens);
      return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    } catch (thrown) {
      const error = openaiError(thrown);
      if (!size || error.fault !== 'rejected' || !/dimensions|matryoshka/i.test(error.message)) throw error;
      takesDimensions = false;
      return embed(input, purpose, signal, onTokens);
    }
  };

  return {
    name,
    provider: 'openai',
    credential: openaiCredential(access),
    batchSize: 64,
    minSimilarity: 0.3,
    embed,
  };
}
