import { z } from 'zod';
import { IncomingEvent } from '../adk.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import { inCamelCase } from './spelling.ts';

/** An ADK event in either spelling. */
export const SpelledEvent = z.preprocess(inCamelCase, IncomingEvent);

/** Seconds or milliseconds, a date as text, or Firestore's pair of seconds and nanoseconds. */
export const Time = z.preprocess(asNumber, z.number('must be a number or an ISO 8601 date').nullish());

/** An event as any dialect saves it. That includes a message, which has its role and parts at the top. */
export const SavedEvent = z.preprocess(
  (value) => (isJsonObject(value) ? inCamelCase(fromMessage(value)) : value),
  IncomingEvent.extend({ timestamp: Time }),
);

export function looksLikeEvent(value: unknown): boolean {
  if (!isJsonObject(value)) return false;
  if (Array.isArray(value.parts) || (isJsonObject(value.content) && 'parts' in value.content)) return true;
  const isChatMessage = 'role' in value && 'content' in value;
  return 'author' in value && !isChatMessage && EVENT_FIELDS.some((field) => field in value);
}

const EVENT_FIELDS = ['id', 'timestamp', 'content', 'actions', 'invocationId', 'invocation_id'];

function fromMessage(saved: JsonObject): JsonObject {
  const { role, parts, ...rest } = saved;
  if (!Array.isArray(parts) || saved.content) {
    return { ...saved, author: saved.author ?? (saved.content as JsonObject | null)?.role };
  }
  const author = rest.author ?? role;
  const content = {
    role: (role ?? author) === 'user' ? 'user' : 'model',
    parts: parts.map((part) => (typeof part === 'string' ? { text: part } : part)),
  };
  return { ...rest, author, content };
}

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/** A date that names no zone is UTC, wherever it is read. */
function asNumber(time: unknown): unknown {
  if (isJsonObject(time)) {
    const nanoseconds = time._nanoseconds ?? time.nanoseconds ?? time.nanos ?? 0;
    return Number(time._seconds ?? time.seconds) + Number(nanoseconds) / 1e9;
  }
  if (typeof time !== 'string') return time;
  if (/^\d+(\.\d+)?$/.test(time)) return Number(time);
  const [, day, clock = '00:00', zone = 'Z'] = ISO_DATE.exec(time) ?? [];
  if (!day) return / GMT$/.test(time) ? Date.parse(time) / 1000 : time;
  return Date.parse(`${day}T${clock}${zone.replace('UTC', 'Z').replace(/^[+-]\d\d$/, '$&:00')}`) / 1000;
}
