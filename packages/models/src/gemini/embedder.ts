import type { Access } from '../access.ts';
import type { Embedder } from '../embedder.ts';
import { geminiClient, geminiError } from './client.ts';

const TASK_TYPES = { document: 'RETRIEVAL_DOCUMENT', query: 'RETRIEVAL_QUERY' };
const PREFIXES = { document: 'title: none | text: ', query: 'task: search result | query: ' };

export function geminiEmbedder(name: string, dimensions: number, access: Access): Embedder {
  const { models } = geminiClient(access);
  // The first generation takes its task as a field. Later ones read it from the start of the text.
  const takesTaskType = name.endsWith('-001');

  return {
    name,
    batchSize: 100,
    minSimilarity: 0.6,
    async embed(texts, purpose, abortSignal) {
      const prefix = takesTaskType ? '' : PREFIXES[purpose];
      try {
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
        return embeddings.map(({ values }) => values ?? []);
      } catch (error) {
        throw geminiError(error);
      }
    },
  };
}
