import type { ChatModel, ModelCall, ModelReply, Prompt } from './chat.ts';
import { ModelError } from './errors.ts';

/** A model can get stuck repeating itself, and then it is never silent. */
const MAX_CALL_SECONDS = 15 * 60;

/** Gives a call up once the model has sent nothing at all for `silenceSeconds`. */
export async function generateInTime(
  model: ChatModel,
  prompt: Prompt,
  { signal, onChunk, silenceSeconds }: ModelCall & { silenceSeconds: number },
): Promise<ModelReply> {
  signal.throwIfAborted();
  const late = new AbortController();
  const deadline = (seconds: number, what: string): NodeJS.Timeout =>
    setTimeout(
      () => late.abort(new ModelError('unavailable', `${model.name} ${what} for ${seconds} s`)),
      seconds * 1000,
    );
  const silence = deadline(silenceSeconds, 'was silent');
  const whole = deadline(MAX_CALL_SECONDS, 'went on');
  try {
    return await model.generate(prompt, {
      signal: AbortSignal.any([signal, late.signal]),
      onChunk(text) {
        silence.refresh();
        onChunk(text);
      },
    });
  } catch (error) {
    throw late.signal.reason ?? error;
  } finally {
    clearTimeout(silence);
    clearTimeout(whole);
  }
}
