import { embeddingService } from '@recado/embedding';
import { chooseEmbedder } from '@recado/models';
import type { ServiceDefinition } from '@recado/platform';
import { orWithoutKey, type Setup } from '../setup.ts';

const DEFAULT_DIMENSIONS = 1536;

export async function define(setup: Setup): Promise<ServiceDefinition<'embedding'>> {
  const { model, dimensions = DEFAULT_DIMENSIONS, minSimilarity } = setup.config.embedding ?? {};
  const embedder = await orWithoutKey(setup, chooseEmbedder(model, dimensions, setup.settings), undefined);
  if (!embedder) setup.announce('There is no embedder, so search uses keywords alone.');
  return embeddingService({ embedder, dimensions, minSimilarity });
}
