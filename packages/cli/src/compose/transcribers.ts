import { chooseTranscriber, LocalModelError, MissingKey, ModelError, type Transcriber } from '@recado/models';
import { localPlaces } from '../config/local-models.ts';
import type { Setup } from './setup.ts';

/** Apps that name the same model share it. In development, a missing key or package fails each voice note, not the start. */
export function transcriberChooser({
  settings,
  keysOptional,
  announce,
}: Setup): (name: string) => Promise<Transcriber> {
  const chosen = new Map<string, Promise<Transcriber>>();
  const choose = (name: string): Promise<Transcriber> =>
    chooseTranscriber(name, settings, localPlaces(settings)).catch((error: unknown) => {
      if (!keysOptional || !(error instanceof MissingKey || error instanceof LocalModelError)) throw error;
      announce(`No voice note will be transcribed. ${error.message}`);
      return { name, transcribe: () => Promise.reject(new ModelError('denied', error.message)) };
    });
  return (name) => {
    const transcriber = chosen.get(name) ?? choose(name);
    chosen.set(name, transcriber);
    return transcriber;
  };
}
