import { priceOf } from '@recado/contracts';
import { embeddingService } from '@recado/embedding';
import {
  chooseEmbedder,
  chooseReranker,
  type Embedder,
  LocalModelError,
  type Reranker,
} from '@recado/models';
import { StartupError } from '@recado/platform';
import { localPlaces } from '../../config/local-models.ts';
import { orWithoutKey, type Prepared, type Setup } from '../setup.ts';

const DEFAULT_DIMENSIONS = 1536;

export async function prepare(setup: Setup): Promise<Prepared<'embedding'>> {
  const models = await chooseModels(setup);
  if (!models.embedder) setup.announce('There is no embedder, so search uses keywords alone.');
  for (const [app, { budget, prices }] of Object.entries(setup.config.apps))
    if (budget && models.embedder && !priceOf(prices, models.embedder.name))
      setup.announce(
        `App "${app}" has no price for the embedder "${models.embedder.name}", so its budget leaves that out.`,
      );
  return {
    definition: embeddingService({ ...models, minSimilarity: setup.config.embedding?.minSimilarity }),
  };
}

export async function chooseModels(
  setup: Pick<Setup, 'config' | 'settings' | 'keysOptional'>,
): Promise<{ embedder: Embedder | undefined; reranker: Reranker | undefined; dimensions: number }> {
  const { model, dimensions: asked, reranker: rerankerName } = setup.config.embedding ?? {};
  const places = localPlaces(setup.settings);
  const choice = chooseEmbedder(model, asked ?? DEFAULT_DIMENSIONS, setup.settings, places);
  const embedder = await orWithoutKey(setup, choice, undefined).catch(stopTheStart);
  const reranker = await chooseReranker(rerankerName, places).catch(stopTheStart);

  const dimensions = embedder?.dimensions ?? asked ?? DEFAULT_DIMENSIONS;
  if (asked && asked !== dimensions)
    throw new StartupError(
      `${model} has ${dimensions} dimensions. Remove embedding.dimensions from the config.`,
    );
  return { embedder, reranker, dimensions };
}

function stopTheStart(error: unknown): never {
  throw error instanceof LocalModelError ? new StartupError(error.message) : error;
}
