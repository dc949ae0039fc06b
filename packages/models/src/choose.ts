// Turns a name from the config into a provider. Each SDK is loaded only if it is chosen.
import type { ChatModel } from './chat.ts';
import type { Embedder } from './embedder.ts';
import type { GeminiAccess } from './gemini/client.ts';
import { offlineModel } from './offline/model.ts';

export interface ProviderSettings {
  GEMINI_API_KEY?: string;
  GOOGLE_GEMINI_BASE_URL?: string;
}

export class MissingKey extends Error {}

const DEFAULT_CHAT_MODEL = 'gemini-3.8-flash';
const DEFAULT_EMBEDDING_MODEL = 'gemini-embedding-2';

export async function chooseChatModel(
  named: string | undefined,
  settings: ProviderSettings,
): Promise<ChatModel> {
  const name = named ?? (settings.GEMINI_API_KEY ? DEFAULT_CHAT_MODEL : 'offline');
  if (name === 'offline') return offlineModel;
  const access = geminiAccess(name, settings);
  return (await import('./gemini/chat.ts')).geminiChat(name, access);
}

export async function chooseEmbedder(
  named: string | undefined,
  dimensions: number,
  settings: ProviderSettings,
): Promise<Embedder | undefined> {
  const name = named ?? (settings.GEMINI_API_KEY ? DEFAULT_EMBEDDING_MODEL : 'none');
  if (name === 'none') return undefined;
  const access = geminiAccess(name, settings);
  return (await import('./gemini/embedder.ts')).geminiEmbedder(name, dimensions, access);
}

function geminiAccess(model: string, settings: ProviderSettings): GeminiAccess {
  if (!settings.GEMINI_API_KEY) throw new MissingKey(`The model ${model} needs GEMINI_API_KEY.`);
  return { apiKey: settings.GEMINI_API_KEY, baseUrl: settings.GOOGLE_GEMINI_BASE_URL };
}
