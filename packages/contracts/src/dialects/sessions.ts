// Reads sessions as ADK's runtimes, its early versions and home-made stores have saved them.
import { z } from 'zod';
import { AnyObject, completeEvent, type Event, type IncomingEvent, inSeconds } from '../adk.ts';
import { Id, keyOf } from '../ids.ts';
import { canonicalJson, isJsonObject, isTooDeep, type JsonObject, MAX_JSON_DEPTH } from '../json.ts';
import { Refusal } from '../refusals.ts';
import { looksLikeEvent, SavedEvent, Time } from './events.ts';
import { decodeJsonLines } from './lines.ts';
import { kindOfText, kindOfValue, notASession } from './look-alikes.ts';

/** Where a session keeps its events. */
export const EVENT_LISTS: readonly string[] = ['events', 'messages'];

const Name = z.preprocess(
  (name) => (/number|bigint/.test(typeof name) ? String(name) : name),
  z.string().nullish(),
);

/** A session apart from its events. */
const Head = z.object({
  id: Name.pipe(Id),
  appName: Name,
  userId: Name,
  state: AnyObject.nullish(),
  lastUpdateTime: Time.transform((time) => (typeof time === 'number' ? inSeconds(time) : undefined)),
});
export type SessionHead = z.infer<typeof Head>;

export type SavedSession = SessionHead & { events: IncomingEvent[] };

/**
 * Reads one session event by event, so that no caller has to hold it whole. Ids that are missing are made from
 * the content, and so are the same when it is read again.
 */
export class SessionReader {
  #count = 0;
  #digest = '';

  /** Gives nothing for a partial event, which ADK itself never stores. */
  event(saved: unknown): IncomingEvent | undefined {
    const index = this.#count++;
    if (index === 0 && !looksLikeEvent(saved)) throw notASession(kindOfValue(saved));
    const event = parse(SavedEvent, saved, `events.${index}`);
    const key = keyOf(index, canonicalJson(event));
    this.#digest = keyOf(this.#digest, key);
    return event.partial ? undefined : { ...event, id: event.id || key };
  }

  /** To be called after the last event. A bare list of events has no fields. */
  head(saved: JsonObject = {}): SessionHead {
    const fields = {
      id: saved.sessionId ?? saved.session_id ?? saved.id ?? this.#digest,
      appName: saved.appName ?? saved.app_name,
      userId: saved.userId ?? saved.user_id,
      state: saved.state ?? saved.context,
      lastUpdateTime: saved.lastUpdateTime ?? saved.last_update_time ?? saved.updated_at,
    };
    return parse(Head, fields, 'session');
  }
}

/** Python leaves out a list that is empty, so a session may have none. */
export function looksLikeSession(value: unknown): value is JsonObject {
  if (!isJsonObject(value)) return false;
  if (EVENT_LISTS.some((name) => Array.isArray(value[name]))) return true;
  const hasNoEvents = EVENT_LISTS.every((name) => (value[name] ?? null) === null) && !looksLikeEvent(value);
  return hasNoEvents && 'id' in value && ('appName' in value || 'app_name' in value);
}

/** Reads a session, an export, or a list of sessions or of events. Throws a `Refusal` that says what else it is. */
export function readSessions(value: unknown): SavedSession[] {
  if (isJsonObject(value) && Array.isArray(value.sessions)) return value.sessions.map(readSession);
  if (!Array.isArray(value))
    return [readSession(looksLikeEvent(value) && !looksLikeSession(value) ? { events: [value] } : value)];
  if (value.length === 0) throw notASession(kindOfValue(value));
  return looksLikeSession(value[0]) ? value.map(readSession) : [readSession({ events: value })];
}

function readSession(saved: unknown): SavedSession {
  if (!looksLikeSession(saved)) throw notASession(kindOfValue(saved));
  const reader = new SessionReader();
  const listed = EVENT_LISTS.map((name) => saved[name]).filter(Array.isArray);
  const events = listed.flat().flatMap((event) => reader.event(event) ?? []);
  return { ...reader.head(saved), events };
}

export function decodeSessions(text: string): unknown {
  const kind = kindOfText(text);
  if (kind) throw notASession(kind);
  return decodeJsonLines(text);
}

/** An event with no time takes that of the event before it, or else the session's, or else `now`. */
export function timedEvents({ events, lastUpdateTime }: SavedSession, now: number): Event[] {
  let timestamp = events.find((event) => event.timestamp)?.timestamp ?? (lastUpdateTime || now);
  return events.map((event) => {
    timestamp = event.timestamp ?? timestamp;
    return completeEvent(event, { id: '', timestamp });
  });
}

function parse<Value>(schema: z.ZodType<Value>, saved: unknown, place: string): Value {
  if (isTooDeep(saved))
    throw new Refusal('invalid-request', `${place}: is nested more than ${MAX_JSON_DEPTH} deep.`);
  const { data, error } = schema.safeParse(saved);
  if (!error) return data;
  const faults = error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${[place, ...path].join('.')}: ${message}`);
  throw new Refusal('invalid-request', faults.join('; '));
}
