import { geminiAccess, type ProviderSettings } from './access.ts';
import type { Embedder } from './embedder.ts';

const DEFAULT_MODEL = 'gemini-embedding-2';

/** Turns a name from the config into an embedder, or into none. An SDK is loaded only if it is chosen. */
export async function chooseEmbedder(
  named: string | undefined,
  dimensions: number,
  settings: ProviderSettings,
): Promise<Embedder | undefined> {
  const name = named ?? (settings.GEMINI_API_KEY ? DEFAULT_MODEL : 'none');
  if (name === 'none') return undefined;
  const access = geminiAccess(name, settings);
  return (await import('./gemini/embedder.ts')).geminiEmbedder(name, dimensions, access);
}
