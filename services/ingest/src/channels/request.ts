// Requests to a channel over plain HTTP.
import { PermanentFailure, withQuote } from '@recado/platform';
import { clean, cut } from '@recado/text';
import { Busy, TokenRefused } from '../replies/sender.ts';
import { REQUEST_TIMEOUT_MS } from './channel.ts';

const TRANSIENT = new Set([408, 409, 425, 429]);
const MAX_REASON_CHARS = 300;

type Init = RequestInit & { signal: AbortSignal; timeoutMs?: number };

/** Follows no redirect, which would take the secrets in the headers along. `read` gets any answer, within the same time. */
export async function exchange<T>(
  receiver: string,
  url: string | URL,
  { timeoutMs = REQUEST_TIMEOUT_MS, ...init }: Init,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(new Error(`${receiver} did not answer in time`)), timeoutMs);
  try {
    const signal = AbortSignal.any([init.signal, over.signal]);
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
    const error = httpError(receiver, response.status, response.headers.get('retry-after'));
    // A refused token can become a problem in the status, which holds nothing that the receiver wrote.
    const hasReason = error instanceof PermanentFailure && !(error instanceof TokenRefused);
    const reason = hasReason && (await reasonIn(response).catch(() => ''));
    throw reason ? new PermanentFailure(withQuote(error.message, reason)) : error;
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

export function httpError(receiver: string, status: number, retryAfter?: string | null): Error {
  const message = `${receiver} answered ${status}`;
  if (status === 401) return new TokenRefused(message);
  if (status < 500 && !TRANSIENT.has(status)) return new PermanentFailure(message);
  const waitMs = /^\d+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  return Number.isNaN(waitMs) ? new Error(message) : new Busy(message, waitMs);
}
