import { dirname, resolve } from 'node:path';
import { embeddingService } from '@recado/embedding';
import { chooseEmbedder, chooseReranker, LocalModelError, type LocalPlaces } from '@recado/models';
import { StartupError } from '@recado/platform';
import type { Settings } from '../../config/settings.ts';
import { orWithoutKey, type Prepared, type Setup } from '../setup.ts';

const DEFAULT_DIMENSIONS = 1536;

export async function prepare(setup: Setup): Promise<Prepared<'embedding'>> {
  const { model, dimensions: asked, minSimilarity, reranker: rerankerName } = setup.config.embedding ?? {};
  const places = localPlaces(setup.settings);
  const choice = chooseEmbedder(model, asked ?? DEFAULT_DIMENSIONS, setup.settings, places);
  const embedder = await orWithoutKey(setup, choice, undefined).catch(stopTheStart);
  const reranker = await chooseReranker(rerankerName, places).catch(stopTheStart);

  const dimensions = embedder?.dimensions ?? asked ?? DEFAULT_DIMENSIONS;
  if (asked && asked !== dimensions)
    throw new StartupError(
      `${model} has ${dimensions} dimensions. Remove embedding.dimensions from the config.`,
    );
  if (!embedder) setup.announce('There is no embedder, so search uses keywords alone.');
  return { definition: embeddingService({ embedder, reranker, dimensions, minSimilarity }) };
}

function localPlaces({ RECADO_CONFIG, RECADO_DATA_DIR }: Settings): LocalPlaces {
  const { HF_HOME, HF_ENDPOINT } = process.env;
  return {
    configFolder: resolve(dirname(RECADO_CONFIG ?? '.')),
    cacheFolder: resolve(HF_HOME || RECADO_DATA_DIR, 'onnx-models'),
    hubUrl: HF_ENDPOINT,
  };
}

function stopTheStart(error: unknown): never {
  throw error instanceof LocalModelError ? new StartupError(error.message) : error;
}
