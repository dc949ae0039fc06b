import type { VNode } from 'preact';
import type { Overview, Stage } from '../../../src/views/index.ts';
import { counted, duration, number, sum } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Figure } from '../../parts/figure.tsx';
import { Page } from '../../parts/page.tsx';
import { Badge, Loaded } from '../../parts/states.tsx';
import { needsAttention } from '../../parts/unanswered.tsx';
import { Pipeline } from './pipeline.tsx';
import { AlertCard, RecentProblems } from './problems.tsx';
import { Totals } from './totals.tsx';
import { Users } from './users.tsx';

export function OverviewPage(): VNode {
  const view = useView('/api/overview', {}, { everyMs: 1_000 });
  return (
    <Page
      title="Overview"
      about="What is wrong, who has no answer, and how each service is doing."
      actions={view.data && !view.error && <Verdict {...view.data} />}
    >
      <Loaded view={view}>
        {(overview) => (
          <>
            {overview.alerts.map((alert) => (
              <AlertCard key={alert.title} {...alert} />
            ))}
            <Users {...overview} />
            <RecentProblems problems={overview.ended} />
            <Figures stages={overview.stages} />
            <Pipeline stages={overview.stages} />
            <Totals />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Verdict({ alerts, waiting, failed }: Overview): VNode {
  if (alerts.length > 0) return <Badge tone="bad">{counted(alerts.length, 'problem')}</Badge>;
  if (!waiting || !failed) return <Badge tone="warn">Not all is known</Badge>;
  const isWell = ![...waiting.groups, ...failed.groups].some(needsAttention);
  return isWell ? <Badge tone="good">All is well</Badge> : <Badge tone="warn">Users are unanswered</Badge>;
}

/** While a service does not answer, a sum is only a lower bound. It shows as "≥ N", or as "Unknown" if it is zero. */
function Figures({ stages }: { stages: Stage[] }): VNode {
  const isWhole = stages.every(({ activity }) => activity);
  const told = (value: number, text = number(value)): string => {
    if (isWhole) return text;
    return value > 0 ? `≥ ${text}` : 'Unknown';
  };
  const total = (count: 'active' | 'doneInLastMinute' | 'deadLetters' | 'failuresInLastHour'): number =>
    sum(stages.map(({ activity }) => activity?.[count] ?? 0));
  const { oldestWaitMs, queue } = stages.reduce((a, b) => (b.oldestWaitMs > a.oldestWaitMs ? b : a));
  const deadLetters = total('deadLetters');
  return (
    <dl class="figures card">
      <Figure label="Backlog" value={told(sum(stages.map(({ backlog }) => backlog)))}>
        {isWhole ? `${number(total('active'))} being worked on` : 'a silent service is not counted'}
      </Figure>
      <Figure
        label="Wait for a worker"
        value={told(oldestWaitMs, oldestWaitMs ? duration(oldestWaitMs) : 'None')}
      >
        {oldestWaitMs > 0 ? `the longest, in ${queue}` : 'the longest, in any queue'}
      </Figure>
      <Figure label="Throughput" value={told(total('doneInLastMinute'))}>
        jobs in the last minute
      </Figure>
      <Figure label="Setbacks" value={told(total('failuresInLastHour'))}>
        in the last hour ·{' '}
        <a href={linkTo('dead-letters')} class={deadLetters > 0 ? 'bad' : undefined}>
          {isWhole ? counted(deadLetters, 'dead letter') : 'dead letters'}
        </a>
      </Figure>
    </dl>
  );
}
