import { googleAccess, hasGoogle, openaiAccess, type ProviderSettings } from './access.ts';
import type { Embedder, Reranker } from './embedder.ts';
import type { LocalPlaces } from './local/load.ts';
import { checkGoogleName } from './names.ts';

export { LocalModelError, type LocalPlaces } from './local/load.ts';

const DEFAULT_MODEL = 'gemini-embedding-2';

/** Turns a name from the config into an embedder, or into none. An SDK is loaded only if it is chosen. */
export async function chooseEmbedder(
  named: string | undefined,
  dimensions: number,
  settings: ProviderSettings,
  places: LocalPlaces,
): Promise<Embedder | undefined> {
  const name = named ?? (hasGoogle(settings) ? DEFAULT_MODEL : 'none');
  if (name === 'none') return undefined;
  if (name.startsWith('local/')) return (await import('./local/embedder.ts')).localEmbedder(name, places);
  if (name.startsWith('openai/')) {
    const access = openaiAccess(name, settings);
    return (await import('./openai/embedder.ts')).openaiEmbedder(name, dimensions, access);
  }
  checkGoogleName(name, 'a Gemini model, openai/NAME, local/ORG/NAME or none');
  const access = googleAccess(name, settings);
  return (await import('./gemini/embedder.ts')).geminiEmbedder(name, dimensions, access);
}

export async function chooseReranker(
  name: string | undefined,
  places: LocalPlaces,
): Promise<Reranker | undefined> {
  return name ? (await import('./local/reranker.ts')).localReranker(name, places) : undefined;
}
