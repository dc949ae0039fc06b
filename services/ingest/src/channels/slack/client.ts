import { PermanentFailure } from '@recado/platform';
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  type WebClientOptions,
} from '@slack/web-api';
import { Busy, TokenRefused } from '../../replies/sender.ts';
import { REQUEST_TIMEOUT_MS } from '../channel.ts';
import { httpError } from '../request.ts';

const nothing = (): void => {};

/** The SDK would print whole events. Its failures are thrown too, and are logged where they are caught. */
export const SILENT: Logger = {
  debug: nothing,
  info: nothing,
  warn: nothing,
  error: nothing,
  setLevel: nothing,
  setName: nothing,
  getLevel: () => LogLevel.ERROR,
};

/** Left to itself, the SDK retries for half an hour in memory, and waits for an answer for ever. */
export const clientOptions = (slackApiUrl: string | undefined): WebClientOptions => ({
  slackApiUrl,
  logger: SILENT,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
  timeout: REQUEST_TIMEOUT_MS,
});

const TRANSIENT = new Set([
  'fatal_error',
  'internal_error',
  'rate_limited',
  'ratelimited',
  'request_timeout',
  'service_unavailable',
  'team_added_to_org',
]);

const ABOUT_TOKEN = new Set([
  'account_inactive',
  'invalid_auth',
  'not_authed',
  'token_expired',
  'token_revoked',
]);

/** Classifies an error of Slack's SDK as a permanent failure, a rate limit or an outage. */
export function slackFailure(error: unknown): unknown {
  if (error instanceof WebAPIRateLimitedError) return new Busy('Slack answered 429', error.retryAfter * 1000);
  if (error instanceof WebAPIHTTPError)
    return httpError('Slack', error.statusCode, error.headers['retry-after']);
  if (!(error instanceof WebAPIPlatformError)) return error;
  // The SDK gives a body that is not JSON, such as a proxy's page, as the error's code.
  const code = /^\w{1,100}$/.exec(error.data.error)?.[0];
  const message = `Slack answered ${code ?? 'with something that is not its API'}`;
  if (code && ABOUT_TOKEN.has(code)) return new TokenRefused(message);
  return code && !TRANSIENT.has(code) ? new PermanentFailure(message) : new Error(message);
}
