// Turns a model's name in the config into the model. A provider's SDK is loaded only if it is chosen.
import {
  anthropicAccess,
  type GoogleAccess,
  googleAccess,
  hasGoogle,
  openaiAccess,
  type ProviderSettings,
} from './access.ts';
import type { AiSdkModel } from './ai-sdk/versions.ts';
import type { ChatModel, Generation, Warn } from './chat.ts';
import { credentialFor } from './credential.ts';
import type { Embedder, Reranker } from './embedder.ts';
import type { LocalPlaces } from './local/load.ts';
import { readingMarkup } from './markup/reader.ts';
import { offlineModel } from './offline/model.ts';
import type { Transcriber } from './transcriber.ts';

const DEFAULT_CHAT_MODEL = 'gemini-3.8-flash';
const DEFAULT_EMBEDDER = 'gemini-embedding-2';
/** Vertex AI's single regions may lack the default. Asking for it elsewhere would take users' text out of the region. */
const REGIONAL_EMBEDDER = 'gemini-embedding-001';
const WIDE_LOCATION = /^(global|us|eu)$/;
/** A name with no provider in front, or one of Google's own resource names. */
const GOOGLE_NAME = /^([^/:]+$|(models|tunedModels|publishers|projects)\/)/;

export async function chooseChatModel(
  given: string | AiSdkModel | undefined,
  settings: ProviderSettings,
  generation: Generation = {},
  warn: Warn = () => {},
): Promise<ChatModel> {
  const chosen = given ?? (hasGoogle(settings) ? DEFAULT_CHAT_MODEL : 'offline');
  if (chosen === 'offline') return offlineModel;
  return readingMarkup(await providerModel(chosen, settings, generation, warn));
}

async function providerModel(
  given: string | AiSdkModel,
  settings: ProviderSettings,
  generation: Generation,
  warn: Warn,
): Promise<ChatModel> {
  const adapt = async (name: string, model: AiSdkModel): Promise<ChatModel> =>
    (await import('./ai-sdk/chat.ts')).aiSdkChat(name, model, generation, warn);
  if (typeof given === 'object') return adapt(`${given.provider}/${given.modelId}`, given);

  if (given.startsWith('openai/'))
    return (await import('./openai/choose-api.ts')).openaiModel(
      given,
      openaiAccess(given, settings),
      generation,
      warn,
    );
  if (given.startsWith('anthropic/')) {
    const access = anthropicAccess(given, settings);
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const model = createAnthropic({ apiKey: access.apiKey, baseURL: access.baseUrl })(
      given.slice('anthropic/'.length),
    );
    return { ...(await adapt(given, model)), credential: credentialFor(access, 'ANTHROPIC_API_KEY') };
  }
  const access = accessForGemini(
    given,
    settings,
    'openai/NAME, anthropic/NAME, offline or an AI SDK model object',
  );
  return (await import('./gemini/chat.ts')).geminiChat(given, access, generation);
}

export async function chooseEmbedder(
  named: string | undefined,
  dimensions: number,
  settings: ProviderSettings,
  places: LocalPlaces,
): Promise<Embedder | undefined> {
  const name = named ?? defaultEmbedder(settings);
  if (name === 'none') return undefined;
  if (name.startsWith('local/')) return (await import('./local/embedder.ts')).localEmbedder(name, places);
  if (name.startsWith('openai/'))
    return (await import('./openai/embedder.ts')).openaiEmbedder(
      name,
      dimensions,
      openaiAccess(name, settings),
    );
  const access = accessForGemini(name, settings, 'openai/NAME, local/ORG/NAME or none');
  return (await import('./gemini/embedder.ts')).geminiEmbedder(name, dimensions, access);
}

function defaultEmbedder(settings: ProviderSettings): string {
  if (!hasGoogle(settings)) return 'none';
  const location = googleAccess(DEFAULT_EMBEDDER, settings).vertex?.location;
  return location && !WIDE_LOCATION.test(location) ? REGIONAL_EMBEDDER : DEFAULT_EMBEDDER;
}

export async function chooseReranker(
  name: string | undefined,
  places: LocalPlaces,
): Promise<Reranker | undefined> {
  return name ? (await import('./local/reranker.ts')).localReranker(name, places) : undefined;
}

export async function chooseTranscriber(
  name: string,
  settings: ProviderSettings,
  places: LocalPlaces,
): Promise<Transcriber> {
  if (name.startsWith('local/'))
    return new (await import('./local/transcriber.ts')).LocalTranscriber(name, places);
  if (name.startsWith('openai/'))
    return (await import('./openai/transcriber.ts')).openaiTranscriber(name, openaiAccess(name, settings));
  const access = accessForGemini(name, settings, 'openai/NAME or local/ORG/NAME');
  return (await import('./gemini/transcriber.ts')).geminiTranscriber(name, access);
}

/** A name that no other provider took is Google's, unless it has a prefix. The error then lists the `others`. */
function accessForGemini(name: string, settings: ProviderSettings, others: string): GoogleAccess {
  if (GOOGLE_NAME.test(name)) return googleAccess(name, settings);
  throw new Error(`The model ${name} names a provider that is not known. Use a Gemini model, ${others}.`);
}
