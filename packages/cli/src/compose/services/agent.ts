import { type App, agentService, type Host, modelsOf, prepareApp } from '@recado/agent';
import { type ChatModel, chooseChatModel, MissingKey, offlineModel } from '@recado/models';
import { PreparedApps } from '@recado/platform';
import type { AppConfig } from '@recado/sdk';
import { requirePrices } from '../budgets.ts';
import { withCredential } from '../model-objects.ts';
import type { Prepared, Setup } from '../setup.ts';
import { transcriberChooser } from '../transcribers.ts';

export async function prepare(setup: Setup): Promise<Prepared<'agent'>> {
  /** Apps of the config that named no model, and got none. */
  const modelless = new Set<string>();
  const definition = agentService(await prepareApps(setup, modelless, transcriberChooser(setup)));
  const problems = [...modelless].map((app) => ({
    kind: 'model' as const,
    detail: `App "${app}" ${HAS_NO_MODEL}`,
  }));
  return { definition: { ...definition, problems: setup.keysOptional ? [] : problems } };
}

const HAS_NO_MODEL = 'has no language model. Set GEMINI_API_KEY, turn Vertex AI on, or name a model.';

export function prepareApps(
  setup: Setup,
  modelless = new Set<string>(),
  chooseTranscriber?: Host['chooseTranscriber'],
): Promise<PreparedApps<App>> {
  const { log, keysOptional } = setup;
  return PreparedApps.start(setup.apps, setup.stack, async ({ name, version }, config, stack) => {
    // Only a stored app has a version. It is prepared long after the start, so its warnings go to the log.
    const announce = version ? (text: string): void => log.warn(text) : setup.announce;
    const lacking = version ? new Set<string>() : modelless;
    const chooseModels = modelChooser(name, config, { ...setup, announce }, lacking);
    const app = await prepareApp(name, config, { chooseModels, chooseTranscriber, log, stack });
    if (version && lacking.size > 0 && !keysOptional) throw new Error(`The app ${HAS_NO_MODEL}`);
    requirePrices(app, modelsOf(app));
    return { ...app, version };
  });
}

/** Chooses for an app and for its sub-agents, and says each thing about their models once. */
function modelChooser(
  app: string,
  config: AppConfig,
  setup: Setup,
  modelless: Set<string>,
): Host['chooseModels'] {
  const announce = once(setup.announce);
  const warn = once((text) => setup.log.warn({ app }, text));

  return async ({ model: first, fallbackModel: second, generation }) => {
    const choose = (given: AppConfig['model']): Promise<ChatModel | MissingKey> =>
      chooseChatModel(given, setup.settings, generation, warn)
        .then((model) => withCredential(model, given, { ...setup.config.apps, [app]: config }))
        .catch((error: unknown) => {
          if (setup.keysOptional && error instanceof MissingKey) return error;
          throw error;
        });

    const model = await choose(first);
    const fallbackModel = second ? await choose(second) : undefined;
    if (first === undefined && model === offlineModel) modelless.add(app);
    if (model instanceof MissingKey || model === offlineModel)
      announce(
        `App "${app}" uses the offline model, which is no language model: it picks tools by their descriptions` +
          ` and quotes what they return. Set ${model instanceof MissingKey ? model.needed : 'GEMINI_API_KEY'} for a real one.`,
      );
    if (fallbackModel instanceof MissingKey)
      announce(`App "${app}" has no fallback model, since the key for ${second} is not set.`);
    return {
      model: model instanceof MissingKey ? offlineModel : model,
      fallbackModel: fallbackModel instanceof MissingKey ? undefined : fallbackModel,
    };
  };
}

export function once(say: (text: string) => void): (text: string) => void {
  const said = new Set<string>();
  return (text) => {
    if (!said.has(text)) say(text);
    said.add(text);
  };
}
