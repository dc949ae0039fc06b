import { messageOf } from '@recado/text';
import { APIError, OpenAI } from 'openai';
import type { Access } from '../access.ts';
import { faultForStatus, ModelError, type ModelFault, retryAfterIn } from '../errors.ts';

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
    retryAfterIn(error.headers),
  );
}

function faultIn({ status, code, message }: APIError): ModelFault {
  // OpenAI answers an empty account with a 429, which no wait will cure.
  if (code === 'insufficient_quota') return 'denied';
  // Ollama and llama.cpp answer with a 500 when the model cannot see or hear, or a text is too long to embed.
  return /(image|audio) input|too large to process/i.test(message)
    ? 'rejected'
    : faultForStatus(status ?? 500);
}
