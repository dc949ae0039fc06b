import { ApiError, GoogleGenAI } from '@google/genai';
import { messageOf } from '@recado/text';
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
  const seconds = /retryDelay[\\"\s:]+([\d.]+)s/.exec(error.message)?.[1];
  const retryAfterMs = seconds === undefined ? undefined : Math.ceil(Number(seconds) * 1000);
  return new ModelError(fault, `Gemini answered ${error.status}: ${messageOf(error)}`, retryAfterMs);
}
