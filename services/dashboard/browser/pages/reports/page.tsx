import type { Report } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Comparison, NoReport } from '../../../src/views/index.ts';
import { counted, dayRange, listed, sum } from '../../lib/format.ts';
import type { PageProps, Params } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { Empty, Loaded, Notice } from '../../parts/states.tsx';
import { Budget } from './budget.tsx';
import { Charts } from './charts.tsx';
import { Filters, PeriodTabs } from './filters.tsx';
import { Headlines } from './headlines.tsx';
import { Tables } from './tables.tsx';

export function ReportsPage({ params }: PageProps): VNode {
  const apps = useView('/api/apps');
  const { app = apps.data?.[0], channel, version, period, from, to } = params;
  const scope = { app, channel, version };
  const filter = { ...scope, period, from, to };
  const view = useView('/api/report', filter, { everyMs: 15_000, isOff: !app });
  return (
    <Page
      title="Reports"
      about="What an app did, and what it cost. A figure leads to its sessions."
      actions={<PeriodTabs filter={filter} />}
    >
      <Filters
        filter={filter}
        apps={apps.data ?? []}
        comparison={view.data && 'report' in view.data ? view.data : undefined}
      />
      {app ? (
        <Loaded view={view}>
          {(data) => ('report' in data ? <Compared {...data} scope={scope} /> : <Away {...data} />)}
        </Loaded>
      ) : (
        <Loaded view={apps}>
          {() => (
            <Empty icon="reports" title="There is no app yet">
              Each app gets a report with its first message.
            </Empty>
          )}
        </Loaded>
      )}
    </Page>
  );
}

const Away = ({ hasEverRun }: NoReport): VNode =>
  hasEverRun ? (
    <Empty icon="alert" title="The reports service does not answer">
      Users are still answered, and no count is lost. The report appears here when the service is back.
    </Empty>
  ) : (
    <Empty icon="reports" title="The reports service has never been started">
      Ask whoever runs Recado to give it a Postgres in <code>REPORTS_DATABASE_URL</code>, and to run{' '}
      <code>recado serve reports</code>. It then counts what has happened so far.
    </Empty>
  );

const hasFigures = (report?: Report): boolean => Object.keys(report?.versions ?? {}).length > 0;

function Compared({ report, before, today, scope }: Comparison & { scope: Params }): VNode {
  const shown = { report, before, scope };
  const budget = report.budget && <Budget {...report.budget} />;
  return (
    <>
      <Days report={report} before={before} today={today} />
      {hasFigures(report) || hasFigures(before) ? (
        <>
          <Headlines {...shown} />
          <Unpriced {...report} />
          {budget}
          {report.days.length > 1 && <Charts {...shown} today={today} />}
          <Tables {...shown} />
          <p class="muted small">
            Sessions that were erased, deleted or have expired still count here, and are not listed behind a
            figure.
          </p>
        </>
      ) : (
        <>
          {budget}
          <Empty
            icon="reports"
            title={report.wholeSince ? 'Nothing happened in this period' : 'Nothing has been counted yet'}
          >
            {report.wholeSince
              ? 'Choose other days, or another app or channel.'
              : 'A message is counted a few seconds after it is answered.'}
          </Empty>
        </>
      )}
    </>
  );
}

function Days({
  report: { from, to, timeZone, wholeSince },
  before,
  today,
}: Pick<Comparison, 'report' | 'before' | 'today'>): VNode {
  const wholeDay = wholeSince?.slice(0, 'YYYY-MM-DD'.length);
  return (
    <p class="muted" role="status">
      <strong class="days">{dayRange(from, to)}</strong>
      {before && `, compared with ${dayRange(before.from, before.to)}`}, in {timeZone} time.{' '}
      {to === today && (before ? 'Both end at the present hour. ' : 'Today is not over. ')}
      {wholeDay && !before && `Full counting began on ${dayRange(wholeDay)}, so `}
      {wholeDay &&
        !before &&
        (wholeDay >= from
          ? 'earlier figures may be too low, and nothing is compared.'
          : 'the period before is not compared.')}
    </p>
  );
}

function Unpriced({ models }: Report): VNode | null {
  const unpriced = Object.entries(models).filter(([, { unpricedCalls }]) => unpricedCalls > 0);
  if (unpriced.length === 0) return null;
  return (
    <Notice tone="warn">
      The real cost is higher. It leaves out{' '}
      {counted(sum(unpriced.map(([, model]) => model.unpricedCalls)), 'call')} of{' '}
      {listed(unpriced.map(([name]) => name))}: the app's <code>prices</code> lacked the model, or its
      provider did not say what was used.
    </Notice>
  );
}
