import { messageOf } from '@recado/text';
import { z } from 'zod';
import { faultForStatus, ModelError, type ModelFault, retryAfterIn } from '../errors.ts';

const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const text = optional(z.string());

/** An error of the SDK, or one that a provider sent in the middle of a stream. */
const Failure = z
  .object({
    name: text,
    type: text,
    code: text,
    statusCode: optional(z.number()),
    responseHeaders: optional(z.record(z.string(), z.string())),
    data: optional(z.object({ error: z.object({ code: text }) })),
  })
  .catch({} as never);

/** Errors that the SDK throws before it sends anything. */
const UNSENT: Record<string, ModelFault> = {
  AI_LoadAPIKeyError: 'denied',
  AI_LoadSettingError: 'denied',
  AI_NoSuchModelError: 'denied',
  AI_InvalidArgumentError: 'denied',
  AI_InvalidPromptError: 'rejected',
  AI_UnsupportedFunctionalityError: 'rejected',
};
/** Errors whose messages quote the model's reply, and so must not be logged. */
const UNREADABLE = /^AI_(JSONParse|TypeValidation|InvalidResponseData)Error$/;
/** Anthropic's errors have no status once the stream has begun. */
const STATUSES: Record<string, number> = { overloaded_error: 529, rate_limit_error: 429, api_error: 500 };
/** Providers answer 400 or 429 when an account has no credit. Neither waiting nor another request helps. */
const OUT_OF_MONEY = /insufficient_quota|credit balance|spend(ing)? (limit|cap)|usage limits/i;

export function errorCodeIn(thrown: unknown): string | undefined {
  const { code, data } = Failure.parse(thrown);
  return data?.error.code ?? code;
}

export function aiSdkError(model: string, thrown: unknown): ModelError {
  if (thrown instanceof ModelError) return thrown;
  const {
    name = '',
    type = '',
    statusCode: status = STATUSES[type],
    responseHeaders,
  } = Failure.parse(thrown);
  if (UNREADABLE.test(name)) return new ModelError('unavailable', `The reply of ${model} cannot be read`);
  if (status === undefined)
    return new ModelError(UNSENT[name] ?? 'unavailable', `${model}: ${messageOf(thrown)}`);

  // A 401 may quote the key, and an error's cause may quote the reply, so neither is included.
  const said = status === 401 ? 'the key was refused' : messageOf((thrown as Error).message);
  const fault = OUT_OF_MONEY.test(`${errorCodeIn(thrown)} ${said}`) ? 'denied' : faultForStatus(status);
  return new ModelError(
    fault,
    `${model} answered ${status}: ${said}`,
    status,
    retryAfterIn(new Headers(responseHeaders)),
  );
}
