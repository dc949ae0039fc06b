import { chooseTranscriber } from '@recado/models';
import type { Config } from '@recado/sdk';
import { localPlaces } from '../config/local-models.ts';
import type { Settings } from '../config/settings.ts';
import { CHECK_TIMEOUT_MS, type Check } from './check.ts';

/** Half a second of silence, in the format of a phone's voice note: Opus in Ogg. */
const SILENCE =
  'T2dnUwACAAAAAAAAAACVrps0AAAAACUsV1cBE09wdXNIZWFkAQE4AYA+AAAAAABPZ2dTAAAAAAAAAAAAAJWumzQBAAAAOwfn' +
  'lgGBT3B1c1RhZ3MfAAAAbGlib3B1cyAxLjMuMSwgbGlib3B1c2VuYyAwLjIuMQIAAAAjAAAARU5DT0RFUj1vcHVzZW5jIGZy' +
  'b20gb3B1cy10b29scyAwLjInAAAARU5DT0RFUl9PUFRJT05TPS0tYml0cmF0ZSA2IC0tcGFkZGluZyAwT2dnUwAE+F4AAAAA' +
  'AACVrps0AgAAAA5v/XoaBwYGBgYGBgYGBgYGBgYGBgYGBgYGBgYGBgYIC+Y7I6tgCAissw7GCAissw7GCAissw7GCAissw7G' +
  'CAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7G' +
  'CAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7GCAissw7G';

export const transcriberChecks = ({ apps }: Config, settings: Settings): Check[] =>
  Object.entries(apps).flatMap(([name, { transcription }]) => {
    if (!transcription) return [];
    const { model, language } = transcription;
    async function run(): Promise<string[]> {
      const transcriber = await chooseTranscriber(model, settings, localPlaces(settings));
      const audio = { mimeType: 'audio/ogg', bytes: Buffer.from(SILENCE, 'base64'), language };
      const { timeoutSeconds } = transcriber;
      await transcriber.transcribe(
        audio,
        AbortSignal.timeout(timeoutSeconds ? timeoutSeconds * 1000 : CHECK_TIMEOUT_MS),
      );
      return [];
    }
    return { subject: `apps.${name}.transcription`, run };
  });
