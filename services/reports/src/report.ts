// Reads an app's report from the stored sums.
import type { Ask, Billing, Counts, Report } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { isoTimeIn, monthIn } from '@recado/text';
import { readSpending } from './budgets.ts';
import { mapValues, sum, toFigures } from './figures.ts';
import { addPacked, type Packed, unpack } from './packed.ts';
import { listDates, type Period, toPeriod } from './period.ts';
import type { Sum } from './sums.ts';

type Row = Pick<Sum, 'date' | 'channel' | 'version'> & { counts: Packed };

export async function readReport(
  db: Sql,
  filter: Ask<'report.read'>,
  { timeZone = 'UTC', budget }: Billing = {},
): Promise<Report> {
  const period = toPeriod(filter, timeZone, Date.now());
  const month = monthIn(Date.now(), timeZone);
  const [rows, { since }, spent] = await Promise.all([
    readRows(db, filter, period),
    db.one<{ since: number | null }>(sql`select min(since) as since from reports_senders`),
    readSpending(db, filter.app, month),
  ]);
  // A year has thousands of rows, and adding is most of a report's time. So channels and versions share one pass.
  const parts = merge(rows, ({ channel, version }) => `${version} ${channel}`);
  const days = sumBy(rows, 'date');
  const versions = sumBy(parts, 'version');
  const { '': _inNoChannel, ...channels } = sumBy(parts, 'channel');
  return {
    from: period.from,
    to: period.to,
    timeZone,
    wholeSince: since === null ? undefined : isoTimeIn(since, timeZone),
    budget: budget && { monthly: budget.monthly, month, spent },
    ...toFigures(sum(Object.values(versions))),
    days: listDates(period, Object.keys(days)).map((date) => ({ date, ...toFigures(days[date] ?? {}) })),
    channels: mapValues(channels, toFigures),
    versions: mapValues(versions, toFigures),
  };
}

async function readRows(db: Sql, filter: Ask<'report.read'>, period: Period): Promise<Row[]> {
  const { app, channel, version } = filter;
  const { firstDate, lastDate, startMs, endMs } = period;
  const chosen = sql`select date, channel, version, counts from reports_counts where app = ${app}
    ${channel ? sql`and channel = ${channel}` : sql``} ${version ? sql`and version = ${version}::bigint` : sql``}`;
  const rows = await db.all<Omit<Row, 'counts'> & { counts: string }>(sql`
    ${chosen} and (hour is null) = true and date > ${firstDate} and date < ${lastDate}
    union all
    ${chosen} and (hour is null) = false and date in (${firstDate}, ${lastDate}) and hour >= ${startMs} and hour < ${endMs}`);
  return rows.map((row) => ({ ...row, counts: JSON.parse(row.counts) }));
}

/** One row for each key, with the other columns of the first that has it. */
function merge(rows: Row[], keyOf: (row: Row) => string | number): Row[] {
  const merged = new Map<string | number, Row>();
  for (const row of rows) {
    const total = merged.get(keyOf(row)) ?? { ...row, counts: {} };
    addPacked(total.counts, row.counts);
    merged.set(keyOf(row), total);
  }
  return [...merged.values()];
}

const sumBy = (rows: Row[], column: Exclude<keyof Row, 'counts'>): Record<string, Counts> =>
  Object.fromEntries(merge(rows, (row) => row[column]).map((row) => [row[column], unpack(row.counts)]));
