/** A costly result is cached for this many times as long as it took to read, so that open pages cannot overload a database. */
const SLOW_READ_FACTOR = 10;
const LONGEST_MS = 10_000;

/** Callers share a read that is in progress or still fresh. An empty result is cached for `freshMs` only. */
export function cached<T>(freshMs: number, read: () => Promise<T>, isCostly = false): () => Promise<T> {
  let reading: Promise<T> | undefined;
  const forget = (): void => {
    reading = undefined;
  };
  return () => {
    if (reading) return reading;
    const startedAt = Date.now();
    reading = read();
    reading.then((value) => {
      const extendedMs =
        isCostly && value ? Math.min(SLOW_READ_FACTOR * (Date.now() - startedAt), LONGEST_MS) : 0;
      setTimeout(forget, Math.max(freshMs, extendedMs)).unref();
    }, forget);
    return reading;
  };
}
