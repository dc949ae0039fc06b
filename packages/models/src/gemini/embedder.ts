import type { GoogleAccess } from '../access.ts';
import { googleCredential } from '../credential.ts';
import type { Embedder } from '../embedder.ts';
import { geminiClient, geminiError, providerName } from './client.ts';

const TASK_TYPES = { document: 'RETRIEVAL_DOCUMENT', query: 'RETRIEVAL_QUERY' };
const PREFIXES = { document: 'title: none | text: ', query: 'task: search result | query: ' };
const TEXTS_IN_A_REQUEST = 100;
/** Vertex AI takes one text in a request. */
const REQUESTS_AT_ONCE = 8;

export function geminiEmbedder(name: string, dimensions: number, access: GoogleAccess): Embedder {
  const { models } = geminiClient(access);
  // The first generation takes its task as a field. Later ones read it from the start of the text.
  const takesTaskType = name.endsWith('-001') || (access.vertex && !name.includes('gemini'));

  const request: Embedder['embed'] = async (texts, purpose, abortSignal, onTokens) => {
    const prefix = takesTaskType ? '' : PREFIXES[purpose];
    const { embeddings = [] } = await models.embedContent({
      model: name,
      // Bare strings would be merged into one vector.
      contents: texts.map((text) => ({ parts: [{ text: prefix + text }] })),
      config: {
        abortSignal,
        outputDimensionality: dimensions,
        taskType: takesTaskType ? TASK_TYPES[purpose] : undefined,
      },
    });
    // Only Vertex AI counts them.
    for (const { statistics } of embeddings) if (statistics?.tokenCount) onTokens?.(statistics.tokenCount);
    return embeddings.map(({ values }) => values ?? []);
  };

  return {
    name,
    provider: providerName(access),
    credential: googleCredential(access),
    batchSize: access.vertex ? REQUESTS_AT_ONCE : TEXTS_IN_A_REQUEST,
    minSimilarity: 0.6,
    async embed(texts, purpose, signal, onTokens) {
      const groups = access.vertex ? texts.map((text) => [text]) : [texts];
      try {
        return (await Promise.all(groups.map((group) => request(group, purpose, signal, onTokens)))).flat();
      } catch (error) {
        throw geminiError(error);
      }
    },
  };
}
