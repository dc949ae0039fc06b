import { Count, usageOf } from '@recado/contracts';
import { z } from 'zod';
import type { Access } from '../access.ts';
import { openaiCredential } from '../credential.ts';
import { ModelError } from '../errors.ts';
import type { Transcriber } from '../transcriber.ts';
import { openaiClient, openaiError, servedName } from './client.ts';

/** The server infers the format from the file's extension. For types not listed here, that is the MIME subtype. */
const ENDINGS: Record<string, string> = { mpeg: 'mp3', mp4: 'm4a', wave: 'wav', 'vnd.wave': 'wav' };
/** Other models, and other servers, take one `language`. */
const TAKES_LANGUAGE_LIST = /(^|\/)gpt-transcribe/;

/** Whisper is billed by the second, and later models by tokens. */
const Used = z.union([
  z.object({ seconds: z.number() }).transform(({ seconds }) => ({ audioSeconds: seconds })),
  z
    .object({ input_tokens: Count, output_tokens: Count })
    .transform((used) => usageOf(used.input_tokens, used.output_tokens)),
]);

export function openaiTranscriber(name: string, access: Access): Transcriber {
  const { transcriptions } = openaiClient(access).audio;
  return {
    name,
    credential: openaiCredential(access),
    async transcribe({ mimeType, bytes, language }, signal, onUsage) {
      const subtype = mimeType.replace(/^audio\/(x-)?/, '');
      const file = new File([new Uint8Array(bytes)], `voice.${ENDINGS[subtype] ?? subtype}`, {
        type: mimeType,
      });
      const hint = TAKES_LANGUAGE_LIST.test(name) ? { languages: [language] } : { language };
      const { text, usage } = await transcriptions
        .create({ model: servedName(name), file, ...(language && hint) }, { signal })
        .catch((error: unknown) => Promise.reject(openaiError(error)));
      await onUsage?.(Used.safeParse(usage).data);
      if (typeof text !== 'string')
        throw new ModelError('unavailable', 'The OpenAI server sent no transcript');
      return text;
    },
  };
}
