// What the Reports page reads: a period beside the one before, and the sessions behind a figure.
import { AgentFigure, CountedFilter, Id, IngestFigure, type Report, ReportFilter } from '@recado/contracts';
import { type Bus, Operator } from '@recado/platform';
import { isTimeZone } from '@recado/text';
import { z } from 'zod';
import { choosePeriods, Day, inMilliseconds, Preset } from './periods.ts';
import { readSessions, SESSIONS_PER_PAGE, type SessionList } from './session.ts';
import { tryAsk } from './try-ask.ts';

export const ComparisonFilter = ReportFilter.extend({
  app: Id,
  period: Preset.optional(),
  from: Day.optional(),
  to: Day.optional(),
});

export interface Comparison {
  report: Report;
  /** Missing if it starts before the figures are whole, since a change from it would be false. */
  before?: Report;
  today: string;
  /** What the filters offer. */
  channels: string[];
  versions: string[];
}

/** The reports service does not answer. */
export interface NoReport {
  hasEverRun: boolean;
}

export async function readComparison(
  bus: Bus,
  { period, from, to, ...filter }: z.infer<typeof ComparisonFilter>,
): Promise<Comparison | NoReport> {
  // The default report names the app's time zone, and the channels and versions that it has used of late.
  const recent = await tryAsk(bus, 'report.read', { app: filter.app });
  if (!recent) return { hasEverRun: await new Operator(bus).isDeployed('reports') };
  const { timeZone, wholeSince, to: today } = recent;
  const { shown, before: days, beforeUntil } = choosePeriods({ period, from, to }, timeZone, Date.now());
  const isComparable =
    wholeSince !== undefined && Date.parse(wholeSince) <= inMilliseconds(days, timeZone).startMs;
  const [report, before] = await Promise.all([
    bus.ask('report.read', { ...filter, ...shown }),
    isComparable
      ? bus.ask('report.read', { ...filter, from: days.from, to: beforeUntil ?? days.to })
      : undefined,
  ]);
  const namesOf = (part: 'channels' | 'versions'): string[] =>
    Object.keys({ ...recent[part], ...before?.[part], ...report[part] });
  return {
    report,
    before: before && { ...before, ...days },
    today,
    channels: namesOf('channels').sort(),
    versions: namesOf('versions'),
  };
}

export const FigureFilter = CountedFilter.extend({
  figure: z.enum([...AgentFigure.options, ...IngestFigure.options]),
  version: ReportFilter.shape.version,
  from: Day,
  to: Day,
  timeZone: z.string().max(100).refine(isTimeZone, 'must be a time zone'),
});

export async function readCountedSessions(
  bus: Bus,
  { figure, from, to, timeZone, ...filter }: z.infer<typeof FigureFilter>,
): Promise<SessionList> {
  const limit = SESSIONS_PER_PAGE;
  const question = { ...filter, ...inMilliseconds({ from, to }, timeZone), limit: limit + 1 };
  const found = await (figure === 'deliveries' || figure === 'feedback'
    ? bus.ask('messages.counted', { ...question, figure })
    : bus.ask('session.counted', { ...question, figure }));
  const keys = found.slice(0, limit).map(({ key }) => key);
  const { sessions } = await readSessions(bus, { apps: [filter.app], keys, limit });
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { sessions, next: last && `${last.at}:${last.key}` };
}
