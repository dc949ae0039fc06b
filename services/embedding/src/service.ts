import type { Answer, Ask } from '@recado/contracts';
import type { Embedder, Reranker } from '@recado/models';
import { gauge, readOnScrape, type ServiceDefinition } from '@recado/platform';
import { fillVectors, healVectors } from './fill.ts';
import { migrations } from './migrations.ts';
import { growGraphs, nearest, readScopeCounts } from './nearest.ts';
import { Provider } from './provider.ts';
import { countVectors, countVectorsOf, removeVectors } from './store.ts';

interface EmbeddingOptions {
  /** Without one, every vector is a fallback and nothing is retried. */
  embedder: Embedder | undefined;
  reranker?: Reranker;
  dimensions: number;
  minSimilarity?: number;
}

const vectorsGauge = gauge('vectors', 'Stored vectors: real, fallback, or made by another model', 'kind');

export function embeddingService({
  embedder,
  reranker,
  dimensions,
  minSimilarity,
}: EmbeddingOptions): ServiceDefinition<'embedding'> {
  const floor = minSimilarity ?? embedder?.minSimilarity ?? 0;

  return {
    name: 'embedding',
    migrations,
    tables: [
      {
        name: 'embedding_vectors',
        belongsTo: 'user',
        app: 'app',
        expiry: { with: 'agent_memories' },
        export: 'derived',
      },
      // A trigger keeps these counts, and deletes a row with its last vector.
      { name: 'embedding_tallies', belongsTo: 'nobody' },
    ],

    behaviour({ apps, db, store, jobs, outages, spending }) {
      const provider = new Provider(embedder, dimensions, outages, spending);
      readOnScrape([vectorsGauge], async () => {
        const counts = { outdated: 0, ...(await countVectors(db, provider.space)) };
        for (const [kind, count] of Object.entries(counts)) vectorsGauge.set({ kind }, count);
      });

      // Closeness runs from 0 at the least similarity to 1, so that it means the same for every model.
      async function closeTo({
        app,
        scope,
        query,
        limit,
      }: Ask<'vectors.nearest'>): Promise<Answer<'vectors.nearest'>['close']> {
        const counts = embedder && (await readScopeCounts(db, scope, provider));
        if (!counts) return null;
        const [vector] = (await provider.embed([query], 'query', { app })).embedded;
        if (!Array.isArray(vector)) return null;
        return (await nearest(db, counts, provider, vector, limit))
          .filter(({ similarity }) => similarity > floor)
          .map(({ id, similarity }) => ({ id, closeness: (similarity - floor) / (1 - floor) }));
      }

      return {
        facts: {
          'passages.indexed': {
            async run(task) {
              // A new app's documents come at once, and their cost needs its prices. No vector waits for ingest, though.
              if (task.data.app) await apps.lookUp(task.data.app).catch(() => {});
              await fillVectors(task, db, provider);
            },
          },
          'passages.removed': {
            async run(task) {
              const { owner, passages: removed } = task.data;
              // Their jobs name the session, which may have expired.
              await jobs.forget(owner.key, {});
              await task.complete(async (tx) => {
                await store.redactDead(tx, { owner: owner.key, only: 'passages.indexed' }, (indexed) => ({
                  ...indexed,
                  passages: indexed.passages.filter(({ id }) => !removed.includes(id)),
                }));
                await removeVectors(tx, removed);
              });
            },
          },
        },
        periodicJobs: {
          'heal vectors': healVectors(db, provider, spending),
          'grow graph': growGraphs(db, provider),
        },
        queries: {
          'vectors.count': () => countVectors(db, provider.space),
          'vectors.countOf': ({ passages }) => countVectorsOf(db, passages),
          'vectors.nearest': async (question) => ({
            close: await closeTo(question),
            reranks: reranker !== undefined,
          }),
          'passages.rerank': async ({ query, texts, withinMs }) =>
            (await reranker?.score(query, texts, AbortSignal.timeout(withinMs))) ?? [],
        },
      };
    },
  };
}
