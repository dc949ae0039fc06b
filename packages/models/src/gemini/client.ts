import { ApiError, GoogleGenAI } from '@google/genai';
import { DAY_MS, messageOf } from '@recado/text';
import type { GoogleAccess } from '../access.ts';
import { faultForStatus, ModelError, type ModelFault } from '../errors.ts';

/** Gemini answers an expired upload or an unreadable object with the same status as a wrong key. */
const FILE_ERROR = /access the File|not in an ACTIVE state|storage\.objects\.get|No such object/;
/** A wrong key, an unserved region and a project without billing come with the status of a bad request. */
const ACCOUNT_ERROR = /API_KEY_INVALID|API key not valid|FAILED_PRECONDITION/;
const NO_CREDENTIALS = /default credentials|GOOGLE_APPLICATION_CREDENTIALS|invalid_grant|invalid_client/;

export const providerName = ({ vertex }: GoogleAccess): string => (vertex ? 'gcp.vertex_ai' : 'gcp.gemini');

/** The SDK's own retries stay off: they ignore the delay that a 429 asks for, and would hold a worker. */
export function geminiClient({ apiKey, baseUrl, vertex }: GoogleAccess): GoogleGenAI {
  return new GoogleGenAI({ apiKey, vertexai: vertex !== undefined, ...vertex, httpOptions: { baseUrl } });
}

export function geminiError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  const said = messageOf(error);
  if (!(error instanceof ApiError))
    return new ModelError(NO_CREDENTIALS.test(said) ? 'denied' : 'unavailable', `Gemini: ${said}`);

  const message = `Gemini answered ${error.status}: ${said}`;
  return new ModelError(faultIn(error), message, error.status, retryAfterMs(error.message));
}

/** The message holds the JSON body, sometimes escaped once more. */
function faultIn({ status, message }: ApiError): ModelFault {
  if (FILE_ERROR.test(message)) return 'rejected';
  return ACCOUNT_ERROR.test(message) ? 'denied' : faultForStatus(status);
}

/** Gemini suggests a delay of seconds even when a daily quota is used up, so that case is checked first. */
function retryAfterMs(body: string): number | undefined {
  if (/quotaId[\\"\s:]+[\w-]*PerDay/.test(body)) return DAY_MS;
  const seconds = /retryDelay[\\"\s:]+([\d.]+)s/.exec(body)?.[1];
  return seconds === undefined ? undefined : Math.ceil(Number(seconds) * 1000);
}
