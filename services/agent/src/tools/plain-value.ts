// Converts whatever a tool returns or throws to a value that JSON can hold, losing as little as possible.
import { types } from 'node:util';
import { type JsonObject, MAX_JSON_DEPTH } from '@recado/contracts';

/** Limits repeats when objects all refer to each other, where the number of paths grows exponentially. */
const MAX_REPEATS_AMONG_CYCLES = 10_000;
/** Fields that HTTP clients and drivers attach to their errors. They may hold keys and cookies, so they are dropped. */
const INTERNAL_KEYS =
  /^_|^(stack|config|options|request(?!_?id).*|req|res|socket|client|connection)$|headers$|token|secret|password/i;
const RESPONSE_FIELDS = ['status', 'data', 'body'];

/** Throws if the value is nested too deep to store. */
export function plainValue(root: unknown): unknown {
  const path = new Set<object>();
  const seen = new Set<object>();
  let hasCycle = false;
  let repeats = 0;

  function plain(value: unknown): unknown {
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value === 'symbol') return value.description;
    if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
    hasCycle ||= path.has(value);
    if (path.has(value)) return '[Circular]';
    if (hasCycle && seen.has(value) && ++repeats > MAX_REPEATS_AMONG_CYCLES) return '[Shown above]';
    if (path.size === MAX_JSON_DEPTH)
      throw new Error(`The tool ran, but its result is nested more than ${MAX_JSON_DEPTH} deep.`);

    path.add(value);
    seen.add(value);
    const result = mapInside(opened(value), plain);
    path.delete(value);
    return result;
  }
  return plain(root);
}

const isRecord = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !(value instanceof Uint8Array);

function mapInside(value: unknown, change: (field: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, change(field)]));
}

/** One level of an object, as an array, a record or a scalar. */
function opened(value: object): unknown {
  if (value instanceof Error) return { name: value.name, message: value.message, ...ownFields(value) };
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return value;
  if (value instanceof Map || value instanceof Headers || value instanceof URLSearchParams)
    return keyed([...value]);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof RegExp) return String(value);
  if (value instanceof Promise) return '[A promise that the tool did not await]';
  if (types.isBoxedPrimitive(value)) return value.valueOf();
  if (Object.keys(value).length > 0 && !ArrayBuffer.isView(value)) return value;
  return Symbol.iterator in value ? takeItems(value as Iterable<unknown>) : readGetters(value);
}

/** The entries as an object, or as a list if an object would lose a key. */
function keyed(entries: [unknown, unknown][]): unknown {
  const names = new Set(entries.flatMap(([key]) => (typeof key === 'object' ? [] : String(key))));
  return names.size === entries.length ? Object.fromEntries(entries) : entries;
}

/** A generator may never end. */
const MAX_ITEMS = 1_000_000;

function takeItems(items: Iterable<unknown>): unknown[] {
  const taken: unknown[] = [];
  for (const item of items) if (taken.push(item) === MAX_ITEMS) return [...taken, '[And more]'];
  return taken;
}

/** A class with private fields shows them only through its getters. */
function readGetters(instance: object): JsonObject {
  const described = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(instance) ?? {}));
  const readable = described.filter(([key, { get }]) => get && !INTERNAL_KEYS.test(key));
  return Object.fromEntries(
    readable.flatMap(([key]) => {
      try {
        const field: unknown = Reflect.get(instance, key);
        // A getter that returns a new instance of its own class would recurse for ever.
        return field instanceof instance.constructor ? [] : [[key, field]];
      } catch {
        return [];
      }
    }),
  );
}

function ownFields(error: Error): JsonObject {
  const { response, ...fields } = {
    ...error,
    cause: error.cause,
    errors: (error as AggregateError).errors,
  } as JsonObject;
  const kept = Object.entries(fields).filter(
    ([key, field]) => !INTERNAL_KEYS.test(key) && typeof field !== 'function',
  );
  const answer = isRecord(response)
    ? Object.fromEntries(RESPONSE_FIELDS.map((key) => [key, response[key]]))
    : response;
  return { ...Object.fromEntries(kept), response: answer };
}

/** The fields of a thrown object, other than its message. */
export function errorFields(thrown: object): unknown {
  const inside = opened(thrown);
  if (!isRecord(inside) || Array.isArray(inside) || typeof inside.message !== 'string') return inside;
  const { message: _message, name, ...fields } = inside;
  return thrown instanceof Error ? fields : { name, ...fields };
}
