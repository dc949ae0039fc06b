// Requests to a channel over plain HTTP.
import { ChannelError } from '@recado/sdk';
import { clean, cut } from '@recado/text';

export const REQUEST_TIMEOUT_MS = 15_000;
export const UPLOAD_TIMEOUT_MS = 120_000;
/** The timeout of calls whose failure is ignored, such as the typing indicator. */
export const BEST_EFFORT_MS = 2_000;

const MAX_REASON_CHARS = 300;

type Init = RequestInit & { signal: AbortSignal; timeoutMs?: number };

/** Follows no redirect, which would take the secrets in the headers along. `read` gets any answer, within the same time. */
export async function exchange<T>(
  receiver: string,
  url: string | URL,
  { timeoutMs = REQUEST_TIMEOUT_MS, ...init }: Init,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error(`${receiver} did not answer in time`)), timeoutMs);
  try {
    const signal = AbortSignal.any([init.signal, timeout.signal]);
    const response = await fetch(url, { ...init, redirect: 'manual', signal });
    return await read(response).finally(() => response.body?.cancel().catch(() => {}));
  } finally {
    clearTimeout(timer);
  }
}

/** Throws unless the answer is a success. */
export function request<T = undefined>(
  receiver: string,
  url: string,
  init: Init,
  read?: (response: Response) => Promise<T>,
): Promise<T | undefined> {
  return exchange(receiver, url, init, async (response) => {
    if (response.ok) return read?.(response);
    const error = ChannelError.from(response, receiver);
    if (error.code === 'refused') error.details.reason = await reasonIn(response).catch(() => '');
    throw error;
  });
}

/** The start of a refusal's body, in one line. A page of HTML says nothing in so few characters. */
async function reasonIn({ body, headers }: Response): Promise<string> {
  if (headers.get('content-type')?.includes('html')) return '';
  for await (const start of body?.pipeThrough(new TextDecoderStream()) ?? [])
    return cut(clean(start).replace(/[\s\p{Cc}]+/gu, ' '), MAX_REASON_CHARS)
      .trim()
      .replace(/^\{\}$/, '');
  return '';
}
