import { agentService, type Host, prepareApp } from '@recado/agent';
import { chooseChatModel, offlineModel } from '@recado/models';
import { StartupError } from '@recado/platform';
import { messageOf } from '@recado/text';
import { orWithoutKey, type Prepared, type Setup } from '../setup.ts';

export async function prepare(setup: Setup): Promise<Prepared<'agent'>> {
  const { settings, log, stack } = setup;
  const chooseModels: Host['chooseModels'] = async ({ model, fallbackModel }) => ({
    model: await orWithoutKey(setup, chooseChatModel(model, settings), offlineModel),
    fallbackModel: fallbackModel
      ? await orWithoutKey(setup, chooseChatModel(fallbackModel, settings), undefined)
      : undefined,
  });

  const apps = Object.entries(setup.config.apps).map(async ([name, config]) => {
    const app = await prepareApp(name, config, { chooseModels, log, stack }).catch((error: unknown) => {
      throw new StartupError(`App "${name}", ${messageOf(error)}`);
    });
    if (app.model === offlineModel) {
      const key = config.model?.startsWith('openai/')
        ? 'OPENAI_API_KEY or OPENAI_BASE_URL'
        : 'GEMINI_API_KEY';
      setup.announce(
        `App "${name}" uses the offline model, which is no language model: it picks tools by their` +
          ` descriptions and quotes what they return. Set ${key} for a real one.`,
      );
    }
    if (config.fallbackModel && !app.fallbackModel)
      setup.announce(
        `App "${name}" has no fallback model, since the key for ${config.fallbackModel} is not set.`,
      );
    return app;
  });
  return { definition: agentService(await Promise.all(apps), setup.config.apps) };
}
