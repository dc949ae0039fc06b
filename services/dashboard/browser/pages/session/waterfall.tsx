import type { SessionIds, Usage } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Step, Turn } from '../../../src/views/index.ts';
import { duration, number } from '../../lib/format.ts';
import { errorInWords } from '../../lib/words.ts';
import { Badge } from '../../parts/states.tsx';
import { PromptDialog } from './prompt.tsx';

export const tokens = ({ inputTokens, outputTokens }: Usage): string =>
  `${number(inputTokens)} in, ${number(outputTokens)} out`;

interface Props {
  ids: SessionIds;
  turn: Turn;
  isRunning: boolean;
  isResting: boolean;
}

/** The steps of a turn on one time axis, which runs up to now while the turn does. */
export function Waterfall({ ids, turn, isRunning, isResting }: Props): VNode | null {
  const [prompted, setPrompted] = useState<string>();
  const axis = { start: turn.start, end: isRunning ? Math.max(turn.end, Date.now()) : turn.end };
  // A model call is in the log only once it has ended.
  const underWay: Step = {
    kind: isResting ? 'retry' : 'model',
    name: isResting ? 'Waiting to try again' : 'Waiting for the model',
    start: turn.end,
    details: [],
    steps: [],
  };
  const steps =
    isRunning && turn.steps.every(({ end }) => end !== undefined) ? [...turn.steps, underWay] : turn.steps;
  if (steps.length === 0) return null;
  return (
    <div class="waterfall">
      <Steps steps={steps} axis={axis} depth={0} onPrompt={setPrompted} />
      {prompted && <PromptDialog ids={ids} eventId={prompted} onClose={() => setPrompted(undefined)} />}
    </div>
  );
}

interface Place {
  axis: { start: number; end: number };
  depth: number;
  onPrompt(eventId: string): void;
}

const Steps = ({ steps, ...place }: Place & { steps: Step[] }): VNode => (
  <ol>
    {steps.map((step, index) => (
      <li key={index}>
        <StepRow step={step} {...place} />
        {step.steps.length > 0 && <Steps steps={step.steps} {...place} depth={place.depth + 1} />}
      </li>
    ))}
  </ol>
);

function StepRow({ step, axis, depth, onPrompt }: Place & { step: Step }): VNode {
  const { kind, name, start, end, failed, remark, usage, error, eventId, details } = step;
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / Math.max(1, axis.end - axis.start)}%`;
  const line = (
    <>
      <span class="name" style={{ paddingLeft: `${depth}rem` }}>
        <span class={`kind ${kind}`}>{kind}</span>
        <span class="clipped" title={name}>
          {name}
        </span>
        {failed && !error && <Badge tone="bad">Error</Badge>}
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
      {error && <span class="cause bad small">{errorInWords(error)}</span>}
    </>
  );
  if (details.length === 0 && !eventId) return <div class="step">{line}</div>;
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
      {eventId && (
        <button type="button" class="prompt small" onClick={() => onPrompt(eventId)}>
          Show the prompt
        </button>
      )}
    </details>
  );
}
