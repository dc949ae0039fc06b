import type { Minute, VectorCounts } from '@recado/contracts';
import type { RenderableProps, VNode } from 'preact';
import { clockTime, number, sum } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';

/** One series of a chart. `colour` is a CSS class. */
interface Series {
  label: string;
  colour: string;
  of(minute: Minute): number;
}

const MESSAGES: Series[] = [
  { label: 'answered', colour: 'first', of: ({ answered }) => answered },
  { label: 'waiting', colour: 'pending', of: ({ pending }) => pending },
  { label: 'failed', colour: 'failed', of: ({ failed }) => failed },
  {
    label: 'other',
    colour: 'wait',
    of: ({ messages, answered, pending, failed }) => messages - answered - pending - failed,
  },
];

export function Totals(): VNode | null {
  const { data, error } = useView('/api/totals', {}, { everyMs: 2_000 });
  if (!data && !error) return null;
  const { minutes, vectors } = (error ? undefined : data) ?? {};
  return (
    <div class="totals">
      <Total title="Messages, last hour">{minutes && <Chart minutes={minutes} />}</Total>
      <Total title="Vectors">{vectors && <Vectors {...vectors} />}</Total>
      <Total title="Cost and results">
        <p class="muted">
          Each app's conversations, hand-offs, failures, feedback and cost, over any period.
        </p>
        <a href={linkTo('reports')}>Open the reports</a>
      </Total>
    </div>
  );
}

const Total = ({ title, children }: RenderableProps<{ title: string }>): VNode => (
  <section class="card" aria-label={title}>
    <h2>{title}</h2>
    {children ?? <p class="muted">Unknown while its service does not answer.</p>}
  </section>
);

type Share = Omit<Series, 'of'> & { count: number };

const Legend = ({ shares }: { shares: Share[] }): VNode => (
  <div class="row spread">
    <span class="figure">{number(sum(shares.map(({ count }) => count)))}</span>
    <ul class="legend">
      {shares
        .filter(({ count }) => count > 0)
        .map(({ label, colour, count }) => (
          <li key={label}>
            <i class={`key ${colour}`} /> {number(count)} {label}
          </li>
        ))}
    </ul>
  </div>
);

function Chart({ minutes }: { minutes: Minute[] }): VNode {
  const peak = Math.max(...minutes.map((minute) => sum(MESSAGES.map(({ of }) => of(minute)))));
  const describe = (minute: Minute): string =>
    `${clockTime(minute.start)}: ${MESSAGES.map(({ label, of }) => `${number(of(minute))} ${label}`).join(', ')}`;
  return (
    <>
      <Legend shares={MESSAGES.map((part) => ({ ...part, count: sum(minutes.map(part.of)) }))} />
      <div class="chart" aria-hidden="true">
        {minutes.map((minute) => (
          <div key={minute.start} class="minute" title={describe(minute)}>
            {MESSAGES.map(({ colour, of }) => (
              <i key={colour} class={colour} style={{ height: `${(100 * of(minute)) / (peak || 1)}%` }} />
            ))}
          </div>
        ))}
      </div>
      <p class="row spread muted small">
        <span>1 h ago</span>
        {peak > 0 && <span>peak {number(peak)} / min</span>}
        <span>now</span>
      </p>
    </>
  );
}

function Vectors({ real, fallback, outdated = 0 }: VectorCounts): VNode {
  const shares = [
    { label: 'real', colour: 'first', count: real },
    { label: 'fallback', colour: 'pending', count: fallback },
  ];
  return (
    <>
      <Legend shares={shares} />
      <div class="split" aria-hidden="true">
        {shares.map(({ colour, count }) => (
          <i key={colour} class={colour} style={{ flexGrow: count }} />
        ))}
      </div>
      <p class="muted small">
        A passage with a fallback vector is found by keywords alone, until an embedder gives it a real one.
        {outdated > 0 && ` Still to be embedded again, after a change of model: ${number(outdated)}.`}
      </p>
    </>
  );
}
