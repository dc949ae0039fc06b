import { chooseChatModel, offlineModel, type Prompt } from '@recado/models';
import type { AppConfig, Config } from '@recado/sdk';
import { chooseModels } from '../compose/services/embedding.ts';
import type { Settings } from '../config/settings.ts';
import { CHECK_TIMEOUT_MS, type Check } from './check.ts';

/** The prompt declares a tool, since some models refuse only requests that have one. */
const PROMPT: Prompt = {
  instruction: 'Answer with one word.',
  contents: [{ role: 'user', parts: [{ text: 'Say hello.' }] }],
  tools: [
    { name: 'do_nothing', description: 'Does nothing.', parameters: { type: 'object', properties: {} } },
  ],
  toolsOff: false,
};

export function modelChecks(config: Config, settings: Settings): Check[] {
  const chats = Object.entries(config.apps).flatMap(([name, app]) => [
    chatCheck(`apps.${name}.model`, app.model, app, settings),
    ...(app.fallbackModel ? [chatCheck(`apps.${name}.fallbackModel`, app.fallbackModel, app, settings)] : []),
    ...Object.entries(app.subAgents ?? {}).flatMap(([subName, sub]) =>
      (['model', 'fallbackModel'] as const)
        .filter((key) => sub[key])
        .map((key) =>
          chatCheck(`apps.${name}.subAgents.${subName}.${key}`, sub[key], { ...app, ...sub }, settings),
        ),
    ),
  ]);
  return [...chats, { subject: 'embedding', run: () => tryEmbedder(config, settings) }];
}

function chatCheck(
  subject: string,
  given: AppConfig['model'],
  { generation }: Pick<AppConfig, 'generation'>,
  settings: Settings,
): Check {
  async function run(): Promise<string[]> {
    const model = await chooseChatModel(given, settings, generation);
    if (model === offlineModel && !given)
      return ['There is no language model. Set GEMINI_API_KEY, turn Vertex AI on, or name a model.'];
    await model.generate(PROMPT, { signal: AbortSignal.timeout(CHECK_TIMEOUT_MS), onChunk: () => {} });
    return [];
  }
  return { subject, run };
}

async function tryEmbedder(config: Config, settings: Settings): Promise<string[]> {
  const { embedder, dimensions } = await chooseModels({ config, settings, keysOptional: false });
  const [vector] = (await embedder?.embed(['hello'], 'query', AbortSignal.timeout(CHECK_TIMEOUT_MS))) ?? [];
  if (!vector || vector.length === dimensions) return [];
  return [`Its vectors have ${vector.length} dimensions, not ${dimensions}. Set embedding.dimensions.`];
}
