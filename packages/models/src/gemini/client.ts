import { ApiError, GoogleGenAI } from '@google/genai';
import { DAY_MS, messageOf } from '@recado/text';
import type { Access } from '../access.ts';
import { faultOf, ModelError } from '../errors.ts';

/** The SDK's own retries stay off: they ignore the delay that a 429 asks for, and would hold a worker. */
export function geminiClient({ apiKey, baseUrl }: Access, fetch?: typeof globalThis.fetch): GoogleGenAI {
  return new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl, fetch } });
}

export function geminiError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (!(error instanceof ApiError)) return new ModelError('unavailable', `Gemini: ${messageOf(error)}`);

  // The message holds the JSON body, sometimes escaped once more. Gemini answers a wrong key with a 400.
  const fault = /API_KEY_INVALID|API key not valid/.test(error.message) ? 'denied' : faultOf(error.status);
  const message = `Gemini answered ${error.status}: ${messageOf(error)}`;
  return new ModelError(fault, message, error.status, retryAfterMs(error.message));
}

/** A quota for the day comes with a delay of seconds all the same. */
function retryAfterMs(body: string): number | undefined {
  if (/quotaId[\\"\s:]+[\w-]*PerDay/.test(body)) return DAY_MS;
  const seconds = /retryDelay[\\"\s:]+([\d.]+)s/.exec(body)?.[1];
  return seconds === undefined ? undefined : Math.ceil(Number(seconds) * 1000);
}
