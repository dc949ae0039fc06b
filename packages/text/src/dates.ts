// Date phrases in English, Portuguese and Spanish. Days are those of UTC.
import { fold } from './words.ts';

/** In milliseconds, from `from` up to but not including `to`. */
export interface Period {
  from: number;
  to: number;
}

type Unit = 'day' | 'week' | 'month' | 'year';
type Fields = Record<string, string | undefined>;

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
/** A date with no year means that date in any of the last years. */
const YEARS_BACK = 10;

/** In these lists, an entry holds the names of one value, and its index is that value. */
const MONTHS = `january|jan|janeiro|enero february|feb|fevereiro|febrero march|marco|marzo april|apr|abril
  may|maio|mayo june|jun|junho|junio july|jul|julho|julio august|aug|agosto september|sept?|setembro|sep?tiembre
  october|oct|outubro|octubre november|nov|novembro|noviembre december|dec|dezembro|diciembre`.split(/\s+/);
const WEEKDAYS = `sunday|domingo monday|segunda(?:-feira)?|lunes tuesday|terca(?:-feira)?|martes
  wednesday|quarta(?:-feira)?|miercoles thursday|quinta(?:-feira)?|jueves friday|sexta(?:-feira)?|viernes
  saturday|sabado`.split(/\s+/);
const COUNTS = `zero an?|one|uma?|una? two|dois|duas|dos three|tres four|quatro|cuatro five|cinco six|seis
  seven|sete|siete eight|oito|ocho nine|nove|nueve ten|dez|diez`.split(/\s+/);
const DAYS_AGO = [
  'today|hoje|hoy',
  'yesterday|last night|ontem|ayer|anoche',
  'anteontem|anteayer|day before yesterday',
];
const UNITS: Record<Unit, string> = {
  day: 'days?|dias?',
  week: 'weeks?|semanas?',
  month: 'months?|mes|meses',
  year: 'years?|anos?',
};

const placeIn = (names: string[], word = ''): number =>
  names.findIndex((name) => new RegExp(`^(?:${name})$`).test(word));

const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|o)?`;
const MONTH = `(?<month>${MONTHS.join('|')})`;
const WEEKDAY = `(?<name>${WEEKDAYS.join('|')})`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const OF = '(?:, ?| of | del? | )';
const UNIT = `(?<unit>${Object.values(UNITS).join('|')})`;
const COUNT = String.raw`(?<count>\d{1,3}|${COUNTS.join('|')})`;

/** More exact patterns come first. Each match is removed from the text, so that later patterns do not see it. */
const PHRASES = (
  [
    [String.raw`${YEAR}-(?<month>\d\d)-(?<day>\d\d)`, onCalendar],
    [String.raw`(?<day>\d\d?)/(?<month>\d\d?)/${YEAR}`, eitherWayRound],
    [`${DAY}${OF}${MONTH}(?:${OF}${YEAR})?`, onCalendar],
    [`${MONTH} ${DAY}(?:${OF}${YEAR})?`, onCalendar],
    [`${MONTH}${OF}${YEAR}`, onCalendar],
    // A month needs a word such as "in" before it, since "may", "march" and "marco" have other meanings.
    [`(?:in|of|during|last|em|en|de) ${MONTH}`, onCalendar],
    [`(?:in|of|during|em|en|de) ${YEAR}`, onCalendar],
    [`${COUNT} ${UNIT} (?:ago|atras)`, counted],
    [`(?:ha|faz|hace) ${COUNT} ${UNIT}`, counted],
    [`(?<name>${DAYS_AGO.join('|')})`, ({ name }, now) => [ago(placeIn(DAYS_AGO, name), 'day', now)]],
    [`(?:last|past|ultim[oa]) ${UNIT}`, (fields, now) => counted({ ...fields, count: '1' }, now)],
    [`${UNIT} pass?ad[oa]`, (fields, now) => counted({ ...fields, count: '1' }, now)],
    [`(?:this|n?es[st][ae]) ${UNIT}`, (fields, now) => counted({ ...fields, count: '0' }, now)],
    [`(?:last|ultim[oa]) ${WEEKDAY}`, lastWeekday],
    [`${WEEKDAY} pass?ad[oa]`, lastWeekday],
  ] as [string, (fields: Fields, now: Date) => Period[]][]
).map(([pattern, read]) => ({ pattern: new RegExp(String.raw`\b${pattern}\b`, 'g'), read }));

/** The periods that a text names, and the rest of it, folded. */
export function periodsIn(text: string, now: Date): { periods: Period[]; rest: string } {
  const periods: Period[] = [];
  let rest = fold(text);
  for (const { pattern, read } of PHRASES) {
    for (const { groups = {} } of rest.matchAll(pattern)) periods.push(...read(groups, now));
    rest = rest.replace(pattern, ' ');
  }
  return { periods, rest };
}

function onCalendar({ year, month, day }: Fields, now: Date): Period[] {
  const years = year
    ? [Number(year)]
    : Array.from({ length: YEARS_BACK }, (_, n) => now.getUTCFullYear() - n);
  if (!month) return years.map((y) => ({ from: Date.UTC(y, 0), to: Date.UTC(y + 1, 0) }));
  const m = Number(month) ? Number(month) - 1 : placeIn(MONTHS, month);
  if (m < 0 || m > 11 || Number(day) > 31) return [];
  if (!day) return years.map((y) => ({ from: Date.UTC(y, m), to: Date.UTC(y, m + 1) }));
  return years.map((y) => ({ from: Date.UTC(y, m, Number(day)), to: Date.UTC(y, m, Number(day) + 1) }));
}

function eitherWayRound({ year, month, day }: Fields, now: Date): Period[] {
  return [...onCalendar({ year, month, day }, now), ...onCalendar({ year, month: day, day: month }, now)];
}

function counted({ count = '', unit }: Fields, now: Date): Period[] {
  const named = Object.keys(UNITS)[placeIn(Object.values(UNITS), unit)] as Unit;
  return [ago(/\d/.test(count) ? Number(count) : placeIn(COUNTS, count), named, now)];
}

function lastWeekday({ name }: Fields, now: Date): Period[] {
  return [ago((now.getUTCDay() - placeIn(WEEKDAYS, name) + 7) % 7 || 7, 'day', now)];
}

/** The whole day, week (from Monday), month or year that is `count` units before `now`. */
function ago(count: number, unit: Unit, now: Date): Period {
  const year = now.getUTCFullYear();
  const month = now.getUTCMonth();
  const day = now.getUTCDate();
  const monday = day - ((now.getUTCDay() + 6) % 7);
  const start = (back: number): number =>
    ({
      day: Date.UTC(year, month, day - back),
      week: Date.UTC(year, month, monday - 7 * back),
      month: Date.UTC(year, month - back),
      year: Date.UTC(year - back, 0),
    })[unit];
  return { from: start(count), to: start(count - 1) };
}
