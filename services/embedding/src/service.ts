import type { Embedder } from '@recado/models';
import { type ServiceDefinition, sql, type Task } from '@recado/platform';
import { fillVectors, healVectors } from './fill.ts';
import { migrations } from './migrations.ts';
import { Provider } from './provider.ts';
import { anyRankable, countVectors, nearest, removeVectors } from './store.ts';

export interface EmbeddingOptions {
  /** Without one, every vector is a fallback and nothing is retried. */
  embedder: Embedder | undefined;
  dimensions: number;
  minSimilarity?: number;
}

export function embeddingService({
  embedder,
  dimensions,
  minSimilarity,
}: EmbeddingOptions): ServiceDefinition<'embedding'> {
  const floor = minSimilarity ?? embedder?.minSimilarity ?? 0;

  return {
    name: 'embedding',
    migrations,
    erase: async (tx, owner) =>
      void (await tx.run(sql`delete from embedding_vectors where owner = ${owner}`)),

    behaviour({ db, log }) {
      const provider = new Provider(embedder, dimensions, log);
      const facts = {
        'passages.indexed': { run: (task: Task<'passages.indexed'>) => fillVectors(task, provider) },
        'passages.removed': {
          run: (task: Pick<Task<never>, 'complete'> & { data: { passages: string[] } }) =>
            task.complete((tx) => removeVectors(tx, task.data.passages)),
        },
      };
      return {
        facts,
        chores: { 'heal vectors': healVectors(db, provider) },
        queries: {
          'vectors.count': () => countVectors(db),

          // Closeness runs from 0 at the least similarity to 1, so that it means the same for every model.
          async 'vectors.nearest'({ scope, query, limit }) {
            if (!provider.isAvailable || !(await anyRankable(db, scope, provider.space))) return null;
            const [vector] = await provider.embed([query], 'query');
            if (!Array.isArray(vector)) return null;
            return (await nearest(db, scope, provider.space, vector, limit))
              .filter(({ similarity }) => similarity > floor)
              .map(({ id, similarity }) => ({ id, closeness: (similarity - floor) / (1 - floor) }));
          },
        },
      };
    },
  };
}
