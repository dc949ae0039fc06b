import { anthropicAccess, googleAccess, hasGoogle, openaiAccess, type ProviderSettings } from './access.ts';
import type { AiSdkModel } from './ai-sdk/versions.ts';
import type { ChatModel, Generation, Warn } from './chat.ts';
import { checkGoogleName } from './names.ts';
import { offlineModel } from './offline/model.ts';

const DEFAULT_MODEL = 'gemini-3.8-flash';

/** Turns what the config gives into a model. An SDK is loaded only if it is chosen. */
export async function chooseChatModel(
  given: string | AiSdkModel | undefined,
  settings: ProviderSettings,
  generation: Generation = {},
  warn: Warn = () => {},
): Promise<ChatModel> {
  const adapt = async (name: string, model: AiSdkModel): Promise<ChatModel> =>
    (await import('./ai-sdk/chat.ts')).aiSdkChat(name, model, generation, warn);
  if (typeof given === 'object') return adapt(`${given.provider}/${given.modelId}`, given);

  const name = given ?? (hasGoogle(settings) ? DEFAULT_MODEL : 'offline');
  if (name === 'offline') return offlineModel;
  if (name.startsWith('openai/')) {
    const access = openaiAccess(name, settings);
    return (await import('./openai/choose-api.ts')).openaiModel(name, access, generation, warn);
  }
  if (name.startsWith('anthropic/')) {
    const { apiKey, baseUrl } = anthropicAccess(name, settings);
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return adapt(name, createAnthropic({ apiKey, baseURL: baseUrl })(name.slice('anthropic/'.length)));
  }
  checkGoogleName(name, 'a Gemini model, openai/NAME, anthropic/NAME, offline or an AI SDK model object');
  const access = googleAccess(name, settings);
  return (await import('./gemini/chat.ts')).geminiChat(name, access, generation);
}
