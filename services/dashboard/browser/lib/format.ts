const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const list = new Intl.ListFormat('en');

export const number = (value: number): string =>
  value < 100_000 ? value.toLocaleString('en') : compact.format(value);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** Prices have no currency. */
export const money = (cost: number): string =>
  cost.toLocaleString(
    'en',
    cost < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  );

export const percent = (part: number, whole: number): string => `${Math.round((100 * part) / (whole || 1))}%`;

export const inPercent = (share: number): number => Number((share * 100).toPrecision(6));

export const listed = (items: string[]): string => list.format(items);

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min`;
  if (ms < 48 * 3_600_000) return `${Math.floor(ms / 3_600_000)} h`;
  return `${Math.floor(ms / (24 * 3_600_000))} days`;
}

export const ago = (time: number): string =>
  Date.now() - time < 5_000 ? 'just now' : `${duration(Date.now() - time)} ago`;

export const dateTime = (time: number | string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** A day such as `2030-05-01` is already in its time zone, so it is written as UTC. */
const dayFormat = (fields: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en', { ...fields, timeZone: 'UTC' });
const mediumDay = dayFormat({ dateStyle: 'medium' });
const shortDay = dayFormat({ month: 'short', day: 'numeric' });
const weekDay = dayFormat({ weekday: 'short', month: 'short', day: 'numeric' });

export const dayRange = (from: string, to = from): string =>
  mediumDay.formatRange(Date.parse(from), Date.parse(to));
export const dayOfMonth = (day: string): string => shortDay.format(Date.parse(day));
export const dayOfWeek = (day: string): string => weekDay.format(Date.parse(day));

export const clockTime = (time: number): string =>
  new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short' });
