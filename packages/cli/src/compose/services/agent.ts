import { agentService, prepareApp } from '@recado/agent';
import { chooseChatModel, offlineModel } from '@recado/models';
import { type ServiceDefinition, StartupError } from '@recado/platform';
import { messageOf } from '@recado/text';
import { orWithoutKey, type Setup } from '../setup.ts';

export async function define(setup: Setup): Promise<ServiceDefinition<'agent'>> {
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
}
