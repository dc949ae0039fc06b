// What a model is told about a call. It is always an object, with `error` where the call did not succeed.
import {
  decodeJson,
  encodeJson,
  isJsonObject,
  isTooDeep,
  type JsonObject,
  MAX_JSON_DEPTH,
} from '@recado/contracts';

const MAX_RESULT_MIB = 16;

export const OUTCOME_UNKNOWN = {
  error:
    'This call was interrupted, and its outcome is unknown: it may or may not have taken effect.' +
    ' Check before you repeat it, or tell the user.',
};

export const LOOPED = {
  error: 'Not run: this call keeps giving the same result. Answer with what you have.',
};

/** Throws if the value cannot be stored. */
export function resultOf(returned: unknown): JsonObject {
  const json = encodeJson(returned);
  if (Buffer.byteLength(json) > MAX_RESULT_MIB * 2 ** 20) {
    throw new Error(`The tool ran, but its result is over the limit of ${MAX_RESULT_MIB} MiB.`);
  }
  const value = decodeJson(json);
  if (isTooDeep(value))
    throw new Error(`The tool ran, but its result is nested more than ${MAX_JSON_DEPTH} deep.`);
  return isJsonObject(value) ? value : { output: value };
}
