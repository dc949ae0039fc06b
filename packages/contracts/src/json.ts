// The one codec for everything that Recado stores or sends. It is JSON, and beyond the built-in functions it
// keeps the digits of integers above 2^53 and writes bytes as base64.
import { randomUUID } from 'node:crypto';

export type JsonObject = Record<string, unknown>;

/** A random prefix that marks a big integer while the built-in JSON functions run. No input can guess it. */
const BIG = `big-${randomUUID()}:`;
const MARKED_INTEGER = new RegExp(`"${BIG}(-?\\d+)"`, 'g');
const MAY_HOLD_BIG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
const QUOTE_ESCAPE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?[1-9]\d{15,999}$/;

export function encodeJson(value: unknown): string {
  if (isPlain(value)) return JSON.stringify(value) ?? 'null';
  let marked = false;
  const text = JSON.stringify(value, function (this: JsonObject, key: string, field: unknown): unknown {
    if (typeof field === 'bigint') {
      marked = true;
      return `${BIG}${field}`;
    }
    const original = typeof field === 'object' ? this[key] : field;
    return original instanceof Uint8Array ? Buffer.from(original).toString('base64') : field;
  });
  return marked ? text.replace(MARKED_INTEGER, '$1') : (text ?? 'null');
}

/** Whether `JSON.stringify` can encode the value without a replacer, which is several times slower. */
function isPlain(value: unknown, room: number = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (room === 0 || value instanceof Uint8Array || 'toJSON' in value) return false;
  for (const field of Array.isArray(value) ? value : Object.values(value))
    if (!isPlain(field, room - 1)) return false;
  return true;
}

export function decodeJson(text: string): unknown {
  if (!MAY_HOLD_BIG_INTEGER.test(text)) return JSON.parse(text);
  return JSON.parse(markBigIntegers(text), (_key, field: unknown) =>
    typeof field === 'string' && field.startsWith(BIG) ? BigInt(field.slice(BIG.length)) : field,
  );
}

function markBigIntegers(text: string): string {
  let inString = false;
  return text.replace(QUOTE_ESCAPE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    const wouldRound = !inString && LONG_INTEGER.test(token) && String(Number(token)) !== token;
    return wouldRound ? `"${BIG}${token}"` : token;
  });
}

/** JSON with sorted keys, so that equal values have equal text. */
export function canonicalJson(value: unknown): string {
  return encodeJson(withSortedKeys(value));
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isJsonObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Deeper JSON is refused where it enters, so that nothing further in can run out of stack. */
export const MAX_JSON_DEPTH = 200;

export function isTooDeep(value: unknown, room: number = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((field) => isTooDeep(field, room - 1));
}
