// Requests to a channel over plain HTTP.
import { Hopeless } from '@recado/platform';
import { Busy } from '../replies/deliver.ts';
import { REQUEST_TIMEOUT_MS } from './channel.ts';

const PASSING = new Set([408, 409, 425, 429]);

/** Follows no redirect, which would take the secrets in the headers along. */
export async function request<T = undefined>(
  receiver: string,
  url: string,
  init: RequestInit & { signal: AbortSignal },
  read?: (response: Response) => Promise<T>,
): Promise<T | undefined> {
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new Error(`${receiver} did not answer in time`)),
    REQUEST_TIMEOUT_MS,
  );
  try {
    const signal = AbortSignal.any([init.signal, late.signal]);
    const response = await fetch(url, { ...init, redirect: 'manual', signal });
    if (response.ok && read) return await read(response);
    await response.body?.cancel();
    if (!response.ok) throw failureOf(receiver, response.status, response.headers.get('retry-after'));
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

export function failureOf(receiver: string, status: number, retryAfter?: string | null): Error {
  const message = `${receiver} answered ${status}`;
  if (status < 500 && !PASSING.has(status)) return new Hopeless(message);
  const waitMs = /^\d+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  return Number.isNaN(waitMs) ? new Error(message) : new Busy(message, waitMs);
}
