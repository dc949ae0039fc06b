// Calls into a channel's code, which may be anyone's: each has a time limit, and its errors become the work runtime's.
import { Refusal } from '@recado/contracts';
import { PermanentFailure, withQuote } from '@recado/platform';
import { isChannelError } from '@recado/sdk/channels/error';
import pTimeout from 'p-timeout';
import { Busy, RecipientRefused, TokenRefused } from '../replies/sender.ts';

/** A call may make several requests, so these are longer than the built-in channels' limits for one. */
export const TIME_LIMITS_MS = { message: 60_000, file: 180_000, optional: 5_000 };

/** This file cannot be fetched, though the channel works. The error's message is shown to the model. */
export class Unfetchable extends PermanentFailure {}

export class Missing extends Unfetchable {
  override message = 'the channel does not have it';
}

export function toFailure(error: unknown): unknown {
  if (!isChannelError(error)) return error;
  const { code, message, details } = error;
  const explained = details.reason ? withQuote(message, details.reason) : message;
  switch (code) {
    case 'unavailable':
      return details.retryAfterMs === undefined
        ? new Error(message)
        : new Busy(message, details.retryAfterMs);
    // A refused token can become a problem in the status, which holds nothing that the service wrote.
    case 'token-refused':
      return new TokenRefused(message);
    case 'recipient-refused':
      return new RecipientRefused(explained);
    case 'missing':
      return new Missing();
    case 'unfetchable':
      return new Unfetchable(message);
    default:
      return new PermanentFailure(explained);
  }
}

export const throwFailure = (error: unknown): Promise<never> => Promise.reject(toFailure(error));

export function toRefusal(error: unknown): unknown {
  if (!isChannelError(error)) return error;
  const { code, message } = error;
  const isAboutRequest = code === 'unauthorized' || code === 'forbidden' || code === 'invalid-request';
  return new Refusal(isAboutRequest ? code : 'unavailable', message);
}

/** When `signal` aborts, the call is still waited for: a message that the service takes meanwhile must be recorded as sent. */
export function within<T>(
  title: string,
  milliseconds: number,
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const timeout = new AbortController();
  const calling = (async () => call(signal ? AbortSignal.any([timeout.signal, signal]) : timeout.signal))();
  return pTimeout(calling, {
    milliseconds,
    fallback() {
      timeout.abort(new Error(`${title} did not answer in time`));
      throw timeout.signal.reason;
    },
  });
}
