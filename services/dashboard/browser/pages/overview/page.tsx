import type { Problem } from '@recado/contracts';
import type { RenderableProps, VNode } from 'preact';
import type { Overview, Stage } from '../../../src/views/index.ts';
import { counted, dateTime, duration, listed, number, sum } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { Badge, Loaded, Notice } from '../../parts/states.tsx';
import { Pipeline } from './pipeline.tsx';
import { Totals } from './totals.tsx';

const PROBLEMS: Record<Problem['kind'], string> = {
  model: 'a model is failing',
  embedder: 'the embedder is failing',
  channel: 'replies are not being delivered',
  server: 'a server is away',
  queue: 'work is stuck',
  chore: 'a chore is failing',
};

const problemsIn = ({ stages }: Overview): Problem[] =>
  stages.flatMap(({ activity }) => activity?.problems ?? []);

const isWell = (overview: Overview): boolean =>
  overview.stages.every(({ activity }) => activity) && problemsIn(overview).length === 0;

export function OverviewPage(): VNode {
  const view = useView('/api/overview', {}, { everyMs: 1_000 });
  return (
    <Page
      title="Overview"
      about="Each service, and the queue that feeds it."
      actions={view.data && !view.error && <Badge tone={isWell(view.data) ? 'good' : 'bad'}>Live</Badge>}
    >
      <Loaded view={view}>
        {(overview) => (
          <>
            <Troubles {...overview} />
            {problemsIn(overview).map(({ kind, detail, since }) => (
              <Notice key={detail} tone="bad">
                <strong>
                  Since {dateTime(since)}, {PROBLEMS[kind]}.
                </strong>{' '}
                {detail}
              </Notice>
            ))}
            <Figures stages={overview.stages} />
            <Pipeline stages={overview.stages} />
            <Totals {...overview} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Troubles({ stages }: Overview): VNode | null {
  const silent = stages.filter(({ activity }) => !activity);
  if (silent.length === 0) return null;
  if (silent.length === stages.length)
    return <Notice tone="bad">No service is answering. Either none is running, or NATS is away.</Notice>;
  const waiting = sum(silent.map(({ backlog }) => backlog));
  return (
    <Notice tone="bad">
      <strong>Not answering: {listed(silent.map(({ service }) => service))}.</strong>{' '}
      {waiting > 0 ? `The backlog of ${counted(waiting, 'fact')} is stored` : 'New work is stored'}, and is
      taken up when a worker is back.
    </Notice>
  );
}

function Figures({ stages }: { stages: Stage[] }): VNode {
  const total = (count: 'active' | 'doneInLastMinute' | 'deadLetters' | 'failuresInLastHour'): number =>
    sum(stages.map(({ activity }) => activity?.[count] ?? 0));
  const oldest = stages.reduce((a, b) => (b.oldestWaitMs > a.oldestWaitMs ? b : a));
  return (
    <dl class="figures card">
      <Figure label="Backlog" value={number(sum(stages.map(({ backlog }) => backlog)))}>
        {number(total('active'))} being worked on
      </Figure>
      <Figure label="Oldest wait" value={oldest.oldestWaitMs ? duration(oldest.oldestWaitMs) : 'None'}>
        {oldest.oldestWaitMs ? `in ${oldest.queue}` : 'nothing is waiting'}
      </Figure>
      <Figure label="Throughput" value={number(total('doneInLastMinute'))}>
        facts in the last minute
      </Figure>
      <Figure label="Failures" value={number(total('failuresInLastHour'))}>
        in the last hour ·{' '}
        <a href={linkTo('dead-letters')} class={total('deadLetters') > 0 ? 'bad' : undefined}>
          {counted(total('deadLetters'), 'dead letter')}
        </a>
      </Figure>
    </dl>
  );
}

const Figure = ({ label, value, children }: RenderableProps<{ label: string; value: string }>): VNode => (
  <div>
    <dt>{label}</dt>
    <dd class="figure">{value}</dd>
    <dd class="muted">{children}</dd>
  </div>
);
