// From the config to each service's definition. A process imports only the services that it runs.
import type { ServiceName } from '@recado/contracts';
import { chooseChatModel, chooseEmbedder, MissingKey, offlineModel } from '@recado/models';
import { type ServiceDefinition, type Settings, StartupError } from '@recado/platform';
import type { Config } from '@recado/sdk';
import { messageOf } from '@recado/text';

export interface Setup {
  config: Config;
  settings: Settings;
  /** Whether a model whose key is missing is replaced, as in development, or stops the start. */
  keysOptional: boolean;
  /** Tells the operator something at start-up. */
  announce(text: string): void;
}

const DEFAULT_DIMENSIONS = 1536;

export const DEFINITIONS: { [Name in ServiceName]: (setup: Setup) => Promise<ServiceDefinition<Name>> } = {
  ingest: async () => (await import('@recado/ingest')).ingestService(),
  memory: async () => (await import('@recado/memory')).memoryService(),

  async agent(setup) {
    const { agentService, prepareApp } = await import('@recado/agent');
    const apps = Object.entries(setup.config.apps).map(async ([name, app]) => {
      const model = await orWithoutKey(setup, chooseChatModel(app.model, setup.settings), offlineModel);
      if (model === offlineModel) {
        setup.announce(
          `App "${name}" uses the offline model, which is no language model: it picks tools by their` +
            ' descriptions and quotes what they return. Set GEMINI_API_KEY for a real one.',
        );
      }
      return prepareApp(name, app, model).catch((error: unknown) => {
        throw new StartupError(`App "${name}", ${messageOf(error)}`);
      });
    });
    return agentService(await Promise.all(apps));
  },

  async embedding(setup) {
    const { model, dimensions = DEFAULT_DIMENSIONS, minSimilarity } = setup.config.embedding ?? {};
    const embedder = await orWithoutKey(setup, chooseEmbedder(model, dimensions, setup.settings), undefined);
    if (!embedder) setup.announce('There is no embedder, so search uses keywords alone.');
    return (await import('@recado/embedding')).embeddingService({ embedder, dimensions, minSimilarity });
  },
};

function orWithoutKey<Model>(
  { keysOptional }: Setup,
  choice: Promise<Model>,
  replacement: Model,
): Promise<Model> {
  return choice.catch((error: unknown) => {
    if (keysOptional && error instanceof MissingKey) return replacement;
    throw error;
  });
}
