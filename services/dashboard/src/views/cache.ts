/** A slow reading is kept for this many times as long as it took, so that open pages cannot load a database. */
const SLOW_READ_FACTOR = 10;
const LONGEST_MS = 10_000;

/** Callers share a reading that is under way, or that is still fresh. That a service is silent is fresh for `freshMs` only. */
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
