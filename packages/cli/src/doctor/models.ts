import { APP_DEFAULTS, tryRoundTrip, withInherited } from '@recado/agent';
import { chooseChatModel, offlineModel } from '@recado/models';
import type { AppConfig, Config } from '@recado/sdk';
import { chooseModels } from '../compose/services/embedding.ts';
import type { Settings } from '../config/settings.ts';
import { CHECK_TIMEOUT_MS, type Check } from './check.ts';

/** A model with the settings that it is called with. `key` is its place in the app's config. */
interface ModelUse extends Pick<AppConfig, 'model' | 'generation' | 'tools'> {
  key: string;
  usesTools: boolean;
}

export function modelChecks(config: Config, settings: Settings): Check[] {
  const chats = Object.entries(config.apps).flatMap(([name, app]) =>
    modelUses(app).map((use) => ({
      subject: `apps.${name}.${use.key}`,
      run: () => tryChat(use, app, settings),
    })),
  );
  return [...chats, { subject: 'embedding', run: () => tryEmbedder(config, settings) }];
}

function modelUses(app: AppConfig): ModelUse[] {
  const hasLookups = (app.memory ?? APP_DEFAULTS.memory) || (app.faq ?? APP_DEFAULTS.faq);
  const ofAgent = (prefix: string, agent: AppConfig): ModelUse[] => {
    const { model, fallbackModel, generation, tools, mcpServers, subAgents, handoff } = agent;
    const hasOwn = [tools, mcpServers, subAgents].some((some) => Object.keys(some ?? {}).length > 0);
    const shared = { generation, tools, usesTools: hasLookups || hasOwn || Boolean(handoff) };
    return [
      { key: `${prefix}model`, model, ...shared },
      ...(fallbackModel ? [{ key: `${prefix}fallbackModel`, model: fallbackModel, ...shared }] : []),
    ];
  };
  const subAgents = Object.entries(app.subAgents ?? {})
    .filter(([, { model, fallbackModel, generation }]) => model ?? fallbackModel ?? generation)
    .flatMap(([name, agent]) => ofAgent(`subAgents.${name}.`, withInherited(agent, app)));
  const jobs = (['summaries', 'profile'] as const).flatMap((job) => {
    const model = typeof app[job] === 'object' ? app[job].model : undefined;
    return model ? [{ key: `${job}.model`, model, usesTools: job === 'profile' }] : [];
  });
  return [...ofAgent('', app), ...subAgents, ...jobs];
}

async function tryChat(use: ModelUse, app: AppConfig, settings: Settings): Promise<string[]> {
  const model = await chooseChatModel(use.model, settings, use.generation);
  if (model === offlineModel)
    return use.model
      ? []
      : ['There is no language model. Set GEMINI_API_KEY, turn Vertex AI on, or name a model.'];
  const silenceSeconds = app.modelTimeoutSeconds ?? APP_DEFAULTS.modelTimeoutSeconds;
  const fault = await tryRoundTrip(model, { usesTools: use.usesTools, tools: use.tools, silenceSeconds });
  return fault ? [fault] : [];
}

async function tryEmbedder(config: Config, settings: Settings): Promise<string[]> {
  const { embedder, dimensions } = await chooseModels({ config, settings, keysOptional: false });
  const [vector] = (await embedder?.embed(['hello'], 'query', AbortSignal.timeout(CHECK_TIMEOUT_MS))) ?? [];
  if (!vector || vector.length === dimensions) return [];
  return [`Its vectors have ${vector.length} dimensions, not ${dimensions}. Set embedding.dimensions.`];
}
