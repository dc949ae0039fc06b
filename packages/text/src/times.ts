import { DAY_MS } from './dates.ts';

const MAX_FORMATS = 1_000;
const formats = new Map<string, Intl.DateTimeFormat>();

/** Throws if there is no such zone. */
function formatIn(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', {
      timeZone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      timeZoneName: 'longOffset',
    });
  if (formats.size < MAX_FORMATS) formats.set(timeZone, format);
  return format;
}

export function isTimeZone(name: unknown): name is string {
  try {
    return typeof name === 'string' && Boolean(formatIn(name));
  } catch {
    return false;
  }
}

function fieldsAt(ms: number, timeZone: string): Record<string, string | undefined> {
  const parts = formatIn(timeZone).formatToParts(ms);
  const fields = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  return { ...fields, offset: fields.timeZoneName?.slice('GMT'.length) || '+00:00' };
}

/** As in `Friday 2026-05-01 09:30 -03:00 (America/Sao_Paulo)`, from which a model can write an ISO time. */
export function spellTime(ms: number, timeZone: string): string {
  const { weekday, year, month, day, hour, minute, offset } = fieldsAt(ms, timeZone);
  return `${weekday} ${year}-${month}-${day} ${hour}:${minute} ${offset} (${timeZone})`;
}

/** ISO 8601 with the zone's offset, so that it starts with the local day. */
export function isoTimeIn(ms: number, timeZone = 'UTC'): string {
  const offset = isoOffsetAt(ms, timeZone);
  const offsetMs = -Date.parse(`1970-01-01T00:00${offset}`);
  const local = new Date(ms + offsetMs);
  if (offsetMs === 0 || Number.isNaN(local.getTime())) return new Date(ms).toISOString();
  return local.toISOString().replace('Z', offset);
}

/** As in `2026-05-01`. */
export const dateIn = (ms: number, timeZone = 'UTC'): string =>
  (timeZone === 'UTC' ? new Date(ms).toISOString() : isoTimeIn(ms, timeZone)).slice(0, 'YYYY-MM-DD'.length);

/** As in `2026-05`. */
export const monthIn = (ms: number, timeZone?: string): string =>
  dateIn(ms, timeZone).slice(0, 'YYYY-MM'.length);

/** Before about 1900 an offset has seconds, which ISO 8601 lacks. */
const isoOffsetAt = (ms: number, timeZone: string): string =>
  fieldsAt(ms, timeZone).offset?.slice(0, '+00:00'.length) ?? '';

const LOCAL_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)$/i;

/**
 * Adds the zone's offset to an ISO time that has none, and returns any other text as it is. A time that a change of the
 * clocks skips or repeats gets the offset from before the change.
 */
export function withOffset(text: string, timeZone: string): string {
  const [, day, time] = LOCAL_TIME.exec(text.trim()) ?? [];
  const local = `${day}T${time}`;
  const asUtc = Date.parse(`${local}Z`);
  if (Number.isNaN(asUtc)) return text;
  const offsetAt = (ms: number): string => isoOffsetAt(ms, timeZone);
  const candidates = [offsetAt(asUtc - DAY_MS), offsetAt(asUtc + DAY_MS)];
  return (
    local + (candidates.find((offset) => offsetAt(Date.parse(local + offset)) === offset) ?? candidates[0])
  );
}
