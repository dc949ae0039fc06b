import { type ChatModel, type ModelCall, ModelError, type ModelReply, type Prompt } from '@recado/models';
import pTimeout from 'p-timeout';

/** Limits a model that repeats itself for ever, which the silence timeout would never catch. */
const MAX_CALL_SECONDS = 15 * 60;

type SetDeadline = (ms: number, reason: () => Error) => NodeJS.Timeout;

/**
 * Gives `work` a signal that aborts with `outer`, or at a deadline that it sets. It is a plain signal because SDKs
 * and tools leave their listeners on it, and Node never frees one from `AbortSignal.any` that has a listener.
 */
async function withDeadlines<T>(
  outer: AbortSignal,
  work: (signal: AbortSignal, setDeadline: SetDeadline) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const aborter = new AbortController();
  const timers: NodeJS.Timeout[] = [];
  const follow = (): void => aborter.abort(outer.reason);
  outer.addEventListener('abort', follow);
  try {
    return await work(aborter.signal, (ms, reason) => {
      const timer = setTimeout(() => aborter.abort(reason()), ms);
      timers.push(timer);
      return timer;
    });
  } catch (error) {
    throw aborter.signal.reason ?? error;
  } finally {
    outer.removeEventListener('abort', follow);
    for (const timer of timers) clearTimeout(timer);
  }
}

/** Starts `work` synchronously, and rejects at the timeout even if `work` ignores its signal and keeps running. */
export function withTimeout(
  outer: AbortSignal,
  ms: number,
  late: () => Error,
  work: (signal: AbortSignal) => unknown,
): Promise<unknown> {
  return withDeadlines(outer, (signal, setDeadline) => {
    setDeadline(ms, late);
    return pTimeout(Promise.resolve(work(signal)), { milliseconds: Number.POSITIVE_INFINITY, signal });
  });
}

/** Aborts the call once the model has sent nothing for `silenceSeconds`. */
export function generateWithTimeout(
  model: ChatModel,
  prompt: Prompt,
  { signal: outer, onChunk, silenceSeconds }: ModelCall & { silenceSeconds: number },
): Promise<ModelReply> {
  return withDeadlines(outer, (signal, setDeadline) => {
    const giveUpAfter = (seconds: number, what: string): NodeJS.Timeout =>
      setDeadline(
        seconds * 1000,
        () => new ModelError('unavailable', `${model.name} ${what} for ${seconds} s`),
      );
    const silence = giveUpAfter(silenceSeconds, 'was silent');
    giveUpAfter(MAX_CALL_SECONDS, 'went on');
    return model.generate(prompt, {
      signal,
      onChunk(text) {
        silence.refresh();
        onChunk(text);
      },
    });
  });
}
