type SetDeadline = (ms: number, reason: () => Error) => NodeJS.Timeout;

/**
 * Gives `work` a signal that aborts with `outer`, or at a deadline that it sets. It is a plain signal because SDKs
 * and tools leave their listeners on it, and Node never frees one from `AbortSignal.any` that has a listener.
 */
export async function withDeadlines<T>(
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
