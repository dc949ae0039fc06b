// The periods that pages show, and the days that the Reports page compares them with.
import { Refusal } from '@recado/contracts';
import { DAY_MS, dateIn, HOUR_MS, isoTimeIn, withOffset } from '@recado/text';
import { z } from 'zod';

const MAX_DAYS = 366;

export const Preset = z.enum(['today', '7d', '30d', '90d', 'month', 'lastMonth']);
export type Preset = z.infer<typeof Preset>;

export const Day = z.iso
  .date('must be a day, as in 2030-05-01')
  .refine((day) => day >= '2000' && day < '3000', 'must be in the years 2000 to 2999');

/** Days of the app's time zone. Both are included. */
export interface Days {
  from: string;
  to: string;
}

/** The days that are given come before the preset. */
type Choice = Partial<Days> & { period?: Preset };

interface Periods {
  shown: Days;
  before: Days;
  /** If today is shown, the period before ends at this time: as far into its last day as today has come. */
  beforeUntil?: string;
}

const addDays = (day: string, days: number): string => dateIn(Date.parse(day) + days * DAY_MS);
const lengthOf = ({ from, to }: Days): number => 1 + (Date.parse(to) - Date.parse(from)) / DAY_MS;
const monthUpTo = (to: string): Days => ({ from: to.replace(/\d\d$/, '01'), to });
const monthBefore = (day: string): Days => monthUpTo(addDays(monthUpTo(day).from, -1));
const earlier = (a: string, b: string): string => (a < b ? a : b);

function chooseDays({ period = '30d', from, to }: Choice, today: string): Days {
  if (from || to) {
    const last = earlier(to ?? today, today);
    return { from: from ?? addDays(last, -29), to: last };
  }
  if (period === 'month') return monthUpTo(today);
  if (period === 'lastMonth') return monthBefore(today);
  return { from: addDays(today, period === 'today' ? 0 : 1 - Number.parseInt(period, 10)), to: today };
}

/** A month, or its first days, is compared with the month before. Any other period is with as many days just before it. */
export function choosePeriods(choice: Choice, timeZone: string, now: number): Periods {
  const [today, time] = isoTimeIn(now, timeZone).split('T') as [string, string];
  const shown = chooseDays(choice, today);
  const length = lengthOf(shown);
  if (length < 1)
    throw new Refusal('invalid-request', 'The first day must not be after the last, or after today.');
  if (length > MAX_DAYS) throw new Refusal('invalid-request', `A period may have at most ${MAX_DAYS} days.`);

  const isMonth = !choice.from && !choice.to && ['month', 'lastMonth'].includes(choice.period ?? '');
  const whole = isMonth
    ? monthBefore(shown.from)
    : { from: addDays(shown.from, -length), to: addDays(shown.from, -1) };
  if (shown.to < today || lengthOf(whole) < length) return { shown, before: whole };
  const to = addDays(whole.from, length - 1);
  const beforeUntil = withOffset(`${to}T${time.slice(0, 'hh:mm'.length)}:59`, timeZone);
  return { shown, before: { from: whole.from, to }, beforeUntil };
}

export function inMilliseconds({ from, to }: Days, timeZone: string): { startMs: number; endMs: number } {
  const startOf = (day: string): number => Date.parse(withOffset(`${day}T00:00`, timeZone));
  return { startMs: startOf(from), endMs: startOf(addDays(to, 1)) };
}

/** How far back the Unanswered page looks. */
export const Period = z.enum(['hour', 'day', 'week', 'month']);
export type Period = z.infer<typeof Period>;

const PERIOD_MS: Record<Period, number> = {
  hour: HOUR_MS,
  day: DAY_MS,
  week: 7 * DAY_MS,
  month: 30 * DAY_MS,
};

export const periodStart = (period?: Period): number => (period ? Date.now() - PERIOD_MS[period] : 0);
