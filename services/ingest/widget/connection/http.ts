// Requests, and the pauses between tries.

const TIMEOUT_MS = 30_000;
/** A body is given as long as it takes at this rate. */
const SLOWEST_BYTES_PER_MS = 10;
const PAUSE_MS = { first: 500, longest: 10_000 };

export class HttpError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly retryAfterMs: number,
  ) {
    super(detail);
  }
}

export const hasStatus = (error: unknown, status: number): error is HttpError =>
  error instanceof HttpError && error.status === status;

/** Whether the same request would be refused again. */
export const isFinal = (error: unknown): error is HttpError =>
  error instanceof HttpError && error.status < 500 && ![401, 408, 429].includes(error.status);

export interface Options {
  body?: object;
  headers?: Record<string, string>;
  /** Takes the place of the timeout. */
  signal?: AbortSignal;
}

/** Posts if there is a body. Throws unless the answer is a success. */
export async function request(url: string, { body, headers, signal }: Options = {}): Promise<Response> {
  const json = body && JSON.stringify(body);
  const response = await fetch(url, {
    method: json ? 'POST' : 'GET',
    headers: { ...headers, ...(json && { 'content-type': 'application/json' }) },
    body: json,
    // The browser's cache would make a request wait behind an open stream of the same address.
    cache: 'no-store',
    signal:
      signal ?? AbortSignal.timeout(TIMEOUT_MS + Math.round((json?.length ?? 0) / SLOWEST_BYTES_PER_MS)),
  });
  if (response.ok) return response;
  const { detail = response.statusText } = await response.json().catch(() => ({}));
  throw new HttpError(response.status, detail, Number(response.headers.get('retry-after')) * 1000 || 0);
}

/** The random part keeps all pages from coming back at once after a restart. */
export const backoff = (failures: number): number =>
  Math.min(PAUSE_MS.first * 2 ** failures, PAUSE_MS.longest) * (0.5 + Math.random() / 2);

/** Resolves after `ms`, or sooner: when the signal aborts, or at the event that is given. */
export function pause(
  ms: number | undefined,
  signal?: AbortSignal,
  [target, type]: [EventTarget, string] = [window, 'online'],
): Promise<void> {
  return new Promise((resolve) => {
    const timer = ms === undefined ? undefined : setTimeout(end, ms);
    function end(): void {
      clearTimeout(timer);
      target.removeEventListener(type, end);
      signal?.removeEventListener('abort', end);
      resolve();
    }
    target.addEventListener(type, end);
    signal?.addEventListener('abort', end);
    if (signal?.aborted) end();
  });
}

/** Tries until the attempt succeeds or is refused for good. Gives nothing once the signal has aborted. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      const result = await attempt();
      return signal?.aborted ? undefined : result;
    } catch (error) {
      if (isFinal(error)) throw error;
      await pause(backoff(failures), signal);
    }
  }
  return undefined;
}

/** Says in the console what the site's developer must know. */
export const report = (error: unknown): void =>
  console.error(`Recado: ${error instanceof Error ? error.message : error}`);
