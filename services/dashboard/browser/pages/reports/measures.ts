// The figures that the page shows. Each says how it is read from a report, how it is written, and which sessions it leads to.
import type { FigureName, Figures, Report } from '@recado/contracts';
import { duration, money, number, percent } from '../../lib/format.ts';
import { linkTo, type Params } from '../../lib/route.ts';

export interface Measure<Row = Figures> {
  label: string;
  /** Undefined where there is nothing to measure, as with a wait that nobody had. */
  of(row: Row): number | undefined;
  unit: Unit;
  figure?: FigureName;
  /** Which way it improves, if either. */
  better?: 'higher' | 'lower';
}

export type Unit = 'count' | 'ms' | 'share' | 'cost';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

const FORMATS: Record<Unit, (value: number) => string> = {
  count: number,
  ms: (ms) => {
    const [size, name] = ms < HOUR_MS ? [MINUTE_MS, 'min'] : [HOUR_MS, 'h'];
    return ms >= size && ms < 10 * size ? `${(ms / size).toFixed(1)} ${name}` : duration(ms);
  },
  // Rounding must not turn a few into none, or most into all.
  share: (share) =>
    share > 0 && share < 0.01 ? '<1%' : share > 0.99 && share < 1 ? '>99%' : percent(share, 1),
  cost: (cost) =>
    cost === 0 || cost >= 0.1
      ? cost.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 })
      : money(cost),
};

export const written = (value: number | undefined, unit: Unit): string =>
  value === undefined ? '–' : FORMATS[unit](value);

export const share = (part: number, whole: number): number | undefined =>
  whole > 0 ? part / whole : undefined;

/** A cost of nothing is unknown if there were calls with no price. */
export const knownCost = ({
  cost,
  unpricedCalls,
}: Pick<Figures, 'cost' | 'unpricedCalls'>): number | undefined =>
  cost === 0 && unpricedCalls > 0 ? undefined : cost;

export const MEASURES = {
  conversations: {
    label: 'Conversations',
    of: (row) => row.conversations,
    unit: 'count',
    figure: 'conversations',
  },
  messages: { label: 'Messages', of: (row) => row.messages, unit: 'count', figure: 'messages' },
  resolved: {
    label: 'By the agent alone',
    of: (row) => share(row.resolved, row.ended),
    unit: 'share',
    figure: 'resolved',
    better: 'higher',
  },
  handoffs: { label: 'Handed to a person', of: (row) => row.handoffs, unit: 'count', figure: 'handoffs' },
  handoffWait: {
    label: 'Wait for a person',
    of: (row) => row.handoffWait.p50Ms,
    unit: 'ms',
    figure: 'handoffWait',
    better: 'lower',
  },
  firstReply: {
    label: 'Time to first reply',
    of: (row) => row.firstReply.p50Ms,
    unit: 'ms',
    figure: 'firstReply',
    better: 'lower',
  },
  failed: { label: 'Failures', of: (row) => row.failed, unit: 'count', figure: 'failures', better: 'lower' },
  liked: {
    label: 'Thumbs up',
    of: ({ feedback: { up, down } }) => share(up, up + down),
    unit: 'share',
    figure: 'feedback',
    better: 'higher',
  },
  cost: { label: 'Cost', of: knownCost, unit: 'cost', figure: 'models' },
} satisfies Record<string, Measure>;

/** A report beside the one before, with the app, channel and version that they are of. */
export interface Shown {
  report: Report;
  before?: Report;
  scope: Params;
}

/** `within` narrows it, as to one day or one tool. */
export const sessionsLink = (
  { report: { from, to, timeZone }, scope }: Shown,
  figure: FigureName,
  within?: Params,
): string => linkTo('sessions', { figure, ...scope, from, to, timeZone, ...within });

interface Change {
  direction: 'up' | 'down' | 'none';
  /** Empty for a rise from nothing, which has no percentage. */
  size: string;
  tone: 'good' | 'bad' | 'muted';
}

/** A share changes by points, and all else by a percentage. */
export function changeOf(
  { unit, better }: Pick<Measure, 'unit' | 'better'>,
  now: number,
  before: number,
): Change {
  const steps =
    unit === 'share'
      ? Math.round(100 * now) - Math.round(100 * before)
      : Math.round((100 * (now - before)) / before);
  if (!steps) return { direction: 'none', size: '', tone: 'muted' };
  const suffix = unit !== 'share' ? '%' : Math.abs(steps) === 1 ? ' point' : ' points';
  const isBetter = steps > 0 === (better === 'higher');
  return {
    direction: steps > 0 ? 'up' : 'down',
    size: Number.isFinite(steps) ? number(Math.abs(steps)) + suffix : '',
    tone: !better ? 'muted' : isBetter ? 'good' : 'bad',
  };
}
