// Requests to a channel over plain HTTP.
import { PermanentFailure } from '@recado/platform';
import { Busy } from '../replies/deliver.ts';
import { REQUEST_TIMEOUT_MS } from './channel.ts';

const TRANSIENT = new Set([408, 409, 425, 429]);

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
    if (!response.ok) throw httpError(receiver, response.status, response.headers.get('retry-after'));
    return read?.(response);
  });
}

export function httpError(receiver: string, status: number, retryAfter?: string | null): Error {
  const message = `${receiver} answered ${status}`;
  if (status < 500 && !TRANSIENT.has(status)) return new PermanentFailure(message);
  const waitMs = /^\d+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  return Number.isNaN(waitMs) ? new Error(message) : new Busy(message, waitMs);
}
