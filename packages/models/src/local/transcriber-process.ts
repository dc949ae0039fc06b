// The entry of the process that `LocalTranscriber` starts.
import { constants, setPriority } from 'node:os';
import { messageOf } from '@recado/text';
import { OggOpusDecoder } from 'ogg-opus-decoder';
import { LocalModelError, loadLocal, type Recognise } from './load.ts';
import type { Answer, Request } from './transcriber.ts';

const SAMPLE_RATE = 16_000;
const MAX_MINUTES = 15;
/** Decoded bit by bit, since a small file can hold hours. */
const BYTES_AT_ONCE = 16_384;
/** Quieter audio is not transcribed, since Whisper invents words for silence. */
const QUIETEST_SPEECH = 0.005;
/** Whisper takes 30 s of audio at a time. Without timestamps, it may drop most of the chunks. */
const CHUNKS = { chunk_length_s: 30, stride_length_s: 5, return_timestamps: true };

let recognise: Recognise | undefined;

async function transcribe({ name, places, mimeType, bytes, language }: Request): Promise<string> {
  recognise ??= await loadLocal(name, places, ({ pipeline }, id, options) =>
    pipeline('automatic-speech-recognition', id, options),
  );
  const samples = await decode(bytes);
  if (samples.length === 0)
    throw new Error(`A local model reads only Opus in Ogg, and this ${mimeType} is not that`);
  if (samples.every((sample) => Math.abs(sample) < QUIETEST_SPEECH)) return '';
  return (await recognise(samples, { ...CHUNKS, language })).text;
}

/** Returns the samples of the first channel, or none if the file cannot be read. */
async function decode(bytes: Uint8Array): Promise<Float32Array> {
  // The option is missing from the decoder's types.
  const decoder = new OggOpusDecoder({ sampleRate: SAMPLE_RATE } as object);
  const samples = new Float32Array(MAX_MINUTES * 60 * SAMPLE_RATE);
  let length = 0;
  try {
    await decoder.ready;
    for (let at = 0; at < bytes.length + BYTES_AT_ONCE; at += BYTES_AT_ONCE) {
      const piece = bytes.subarray(at, at + BYTES_AT_ONCE);
      const [channel = []] = (await (piece.length > 0 ? decoder.decode(piece) : decoder.flush())).channelData;
      if (length + channel.length > samples.length)
        throw new Error(`The recording is over ${MAX_MINUTES} minutes long`);
      samples.set(channel, length);
      length += channel.length;
    }
    return samples.slice(0, length);
  } finally {
    decoder.free();
  }
}

setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
process.on('disconnect', () => process.exit());
process.on('message', async (request: Request) => {
  const answer = await transcribe(request).then<Answer, Answer>(
    (text) => ({ text }),
    (error: unknown) => ({
      fault: error instanceof LocalModelError ? 'denied' : 'rejected',
      message: messageOf(error),
    }),
  );
  process.send?.(answer);
});
