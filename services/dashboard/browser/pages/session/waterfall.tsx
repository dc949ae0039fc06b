import type { Usage } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Step, Turn } from '../../../src/views/index.ts';
import { duration, number } from '../../lib/format.ts';
import { Badge } from '../../parts/states.tsx';

export const tokens = ({ inputTokens, outputTokens }: Usage): string =>
  `${number(inputTokens)} in, ${number(outputTokens)} out`;

/** The steps of a turn on one time axis, which runs up to now while the turn does. */
export function Waterfall({ turn, isRunning }: { turn: Turn; isRunning: boolean }): VNode {
  const axis = { start: turn.start, end: isRunning ? Math.max(turn.end, Date.now()) : turn.end };
  return (
    <div class="waterfall">
      <Steps steps={turn.steps} axis={axis} depth={0} />
    </div>
  );
}

interface Place {
  axis: { start: number; end: number };
  depth: number;
}

const Steps = ({ steps, axis, depth }: Place & { steps: Step[] }): VNode => (
  <ol>
    {steps.map((step, index) => (
      <li key={index}>
        <StepRow step={step} axis={axis} depth={depth} />
        {step.steps.length > 0 && <Steps steps={step.steps} axis={axis} depth={depth + 1} />}
      </li>
    ))}
  </ol>
);

function StepRow({ step, axis, depth }: Place & { step: Step }): VNode {
  const { kind, name, start, end, failed, remark, usage, details } = step;
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / Math.max(1, axis.end - axis.start)}%`;
  const line = (
    <>
      <span class="name" style={{ paddingLeft: `${depth}rem` }}>
        <span class={`kind ${kind}`}>{kind}</span>
        <span class="clipped" title={name}>
          {name}
        </span>
        {failed && <Badge tone="bad">Error</Badge>}
        {remark && <Badge>{remark}</Badge>}
      </span>
      <span class="track" aria-hidden="true">
        <i
          class={failed ? 'failed' : kind}
          style={{ marginLeft: share(start - axis.start), width: share((end ?? axis.end) - start) }}
        />
      </span>
      <span class="numeric muted small optional">{usage && tokens(usage)}</span>
      <span class="numeric small">{end === undefined ? 'no result yet' : duration(end - start)}</span>
    </>
  );
  if (details.length === 0) return <div class="step">{line}</div>;
  return (
    <details>
      <summary class="step">{line}</summary>
      <dl class="details">
        {details.map(({ label, text }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <pre>{text}</pre>
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
