import { geminiAccess, openaiAccess, type ProviderSettings } from './access.ts';
import type { ChatModel } from './chat.ts';
import { offlineModel } from './offline/model.ts';

const DEFAULT_MODEL = 'gemini-3.8-flash';

/** Turns a name from the config into a model. An SDK is loaded only if it is chosen. */
export async function chooseChatModel(
  named: string | undefined,
  settings: ProviderSettings,
): Promise<ChatModel> {
  const name = named ?? (settings.GEMINI_API_KEY ? DEFAULT_MODEL : 'offline');
  if (name === 'offline') return offlineModel;
  if (name.startsWith('openai/')) {
    const access = openaiAccess(name, settings);
    return (await import('./openai/chat.ts')).openaiChat(name, access);
  }
  const access = geminiAccess(name, settings);
  return (await import('./gemini/chat.ts')).geminiChat(name, access);
}
