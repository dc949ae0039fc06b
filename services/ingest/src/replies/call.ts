// How every reply and event is retried: an outage is waited out for a day, and a refusal is final.
import { type Caller, type Dependency, Outage, type Outages, PermanentFailure } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { diagnose, TokenRefused } from './sender.ts';

export const TOO_LATE = 'Not sent in 24 hours';

interface Receiver {
  /** How problems name it. */
  name: string;
  /** The day counts from here. */
  dueAt: number;
  /** A stored app can be given a new token at any moment, so its requests wait for one in place of failing. */
  waitsForToken?: boolean;
}

export function callReceiver<T>(
  outages: Outages,
  { signal, waitedMs, skipsPause }: Caller & { signal: AbortSignal },
  { name, dueAt, waitsForToken }: Receiver,
  request: () => Promise<T>,
): Promise<T> {
  const receiver: Dependency = {
    kind: 'channel',
    name,
    diagnose(error) {
      if (signal.aborted) return undefined;
      return waitsForToken && error instanceof TokenRefused ? { kind: 'app' } : diagnose(error);
    },
  };
  const isOverdue = Date.now() - dueAt > DAY_MS;
  // `fetch` says only "fetch failed". The reason is in its `cause`.
  const call = (): Promise<T> => request().catch((error: Error) => Promise.reject(error.cause ?? error));
  return outages
    .call(receiver, { waitedMs, skipsPause: skipsPause || isOverdue }, call)
    .catch((error: unknown) => {
      throw error instanceof Outage && isOverdue
        ? new PermanentFailure(`${TOO_LATE}. ${error.message}`)
        : error;
    });
}
