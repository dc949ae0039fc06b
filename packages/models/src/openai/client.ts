import { messageOf } from '@recado/text';
import { APIError, OpenAI } from 'openai';
import type { Access } from '../access.ts';
import { faultOf, ModelError, type ModelFault } from '../errors.ts';

/** The SDK's retries stay off, since they would hold a worker, and so does its log, which quotes replies. */
export function openaiClient({ apiKey, baseUrl }: Access): OpenAI {
  return new OpenAI({ apiKey, baseURL: baseUrl, maxRetries: 0, logLevel: 'off' });
}

/** The name that the server knows, which may hold slashes of its own. */
export const servedName = (name: string): string => name.replace(/^openai\//, '');

export function openaiError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (!(error instanceof APIError) || error.status === undefined)
    return new ModelError('unavailable', `The OpenAI server: ${messageOf(error)}`);

  // OpenAI's answer to a wrong key quotes part of the key.
  const said = error.status === 401 ? '401: the key was refused' : messageOf(error);
  return new ModelError(
    faultIn(error),
    `The OpenAI server answered ${said}`,
    error.status,
    retryAfterMs(error.headers),
  );
}

function faultIn({ status, code, message }: APIError): ModelFault {
  // OpenAI answers an empty account with a 429, which no wait will cure.
  if (code === 'insufficient_quota') return 'denied';
  // Ollama and llama.cpp answer with a 500 when the model cannot see or hear.
  return /(image|audio) input/i.test(message) ? 'rejected' : faultOf(status ?? 500);
}

/** `Retry-After` holds seconds or a date. */
function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const readings = [Number(headers?.get('retry-after-ms')), Number(after) * 1000];
  if (Number.isNaN(Number(after))) readings.push(Date.parse(after) - Date.now());
  return readings.map(Math.ceil).find((ms) => ms > 0);
}
