import type { VNode } from 'preact';
import type { Stage } from '../../../src/views/index.ts';
import { urlOf } from '../../lib/api.ts';
import { counted, duration, number, sum } from '../../lib/format.ts';
import type { Tone } from '../../lib/words.ts';
import { Badge } from '../../parts/states.tsx';

const PURPOSES: Record<Stage['service'], string> = {
  ingest: 'Messages in, replies out',
  agent: 'Runs the model and tools',
  memory: 'Archives and indexes',
  embedding: 'Fills in vectors',
  reports: 'Counts work and cost',
};

export const Pipeline = ({ stages }: { stages: Stage[] }): VNode => (
  <ol class="pipeline" aria-label="Pipeline">
    {stages.map((stage) => (
      <li key={stage.service} aria-label={stage.service} class={stateOf(stage)}>
        <Queue {...stage} />
        <Service {...stage} />
      </li>
    ))}
  </ol>
);

function stateOf({ blocker, backlog }: Stage): string {
  if (blocker) return 'silent';
  return backlog > 0 ? 'working' : 'idle';
}

const MARKS = 12;

/** A mark for each doubling of the backlog, so that both 3 and 3,000 can be seen. */
function Queue({ queue, backlog, oldestWaitMs, activity }: Stage): VNode {
  const filled = Math.ceil(Math.log2(backlog + 1));
  return (
    <a class="queue" href={urlOf(`/queues/queue/${queue}`)}>
      <span class="row spread">
        <code>{queue}</code>
        <span class="marks" aria-hidden="true">
          {Array.from({ length: MARKS }, (_, index) => (
            <i key={index} class={index < filled ? 'filled' : undefined} />
          ))}
        </span>
      </span>
      <span class="row spread">
        {activity || backlog > 0 ? (
          <span>
            {!activity && '≥ '}
            <strong>{number(backlog)}</strong> queued
          </span>
        ) : (
          <strong>Unknown</strong>
        )}
        {oldestWaitMs > 0 && <span>oldest {duration(oldestWaitMs)}</span>}
      </span>
    </a>
  );
}

function Service({ service, activity, frozen, blocker }: Stage): VNode {
  const copies = activity?.copies ?? [];
  const slots = sum(copies.map((copy) => copy.slots));
  return (
    <section class="service card">
      <header class="row spread">
        <h2>{service}</h2>
        <span title={copies.map(({ host, pid }) => `${host}, process ${pid}`).join('\n')}>
          {blocker ? (
            <Badge tone="bad">{blocker}</Badge>
          ) : (
            <Badge tone={frozen > 0 ? 'warn' : 'good'}>
              {counted(copies.length, 'worker')}
              {frozen > 0 && `, ${frozen} frozen`}
            </Badge>
          )}
        </span>
      </header>
      <p class="muted">{PURPOSES[service]}</p>
      {activity ? (
        <dl class="counts">
          <Count label="Running now" value={`${number(activity.active)} of ${number(slots)}`} />
          <Count label="Done, last minute" value={number(activity.doneInLastMinute)} />
          <Count label="Setbacks, last hour" value={number(activity.failuresInLastHour)} tone="warn" />
          <Count label="Dead letters" value={number(activity.deadLetters)} tone="bad" />
        </dl>
      ) : (
        <p class="advice">
          Its figures are unknown.{' '}
          {blocker === 'Not running' && (
            <>
              Start it with <code>recado serve {service}</code>.
            </>
          )}
        </p>
      )}
    </section>
  );
}

/** The `tone` colours any value but zero. */
const Count = ({ label, value, tone }: { label: string; value: string; tone?: Tone }): VNode => (
  <div class="row spread">
    <dt class="muted">{label}</dt>
    <dd class={value === '0' ? undefined : tone}>{value}</dd>
  </div>
);
