import type { SessionIds, Usage } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Span, Turn } from '../../../src/views/index.ts';
import { duration, number } from '../../lib/format.ts';
import { errorInWords } from '../../lib/words.ts';
import { Badge } from '../../parts/states.tsx';
import { PromptDialog } from './prompt.tsx';

export const tokens = ({ inputTokens, outputTokens }: Usage): string =>
  `${number(inputTokens)} in, ${number(outputTokens)} out`;

export interface WaterfallProps {
  ids: SessionIds;
  turn: Turn;
  isRunning: boolean;
  isDelayed: boolean;
}

/** A turn's spans on one time axis, which extends to now while the turn is running. */
export function Waterfall({ ids, turn, isRunning, isDelayed }: WaterfallProps): VNode | null {
  const [prompted, setPrompted] = useState<string>();
  const axis = { start: turn.start, end: isRunning ? Math.max(turn.end, Date.now()) : turn.end };
  // A model call is in the log only once it has ended.
  const underWay: Span = {
    kind: isDelayed ? 'retry' : 'model',
    name: isDelayed ? 'Waiting to try again' : 'Waiting for the model',
    start: turn.end,
    details: [],
    spans: [],
  };
  const spans =
    isRunning && turn.spans.every(({ end }) => end !== undefined) ? [...turn.spans, underWay] : turn.spans;
  if (spans.length === 0) return null;
  return (
    <div class="waterfall">
      <Spans spans={spans} axis={axis} depth={0} onPrompt={setPrompted} />
      {prompted && <PromptDialog ids={ids} eventId={prompted} onClose={() => setPrompted(undefined)} />}
    </div>
  );
}

interface Place {
  axis: { start: number; end: number };
  depth: number;
  onPrompt(eventId: string): void;
}

const Spans = ({ spans, ...place }: Place & { spans: Span[] }): VNode => (
  <ol>
    {spans.map((span, index) => (
      <li key={index}>
        <SpanRow span={span} {...place} />
        {span.spans.length > 0 && <Spans spans={span.spans} {...place} depth={place.depth + 1} />}
      </li>
    ))}
  </ol>
);

function SpanRow({ span, axis, depth, onPrompt }: Place & { span: Span }): VNode {
  const { kind, name, start, end, failed, remark, usage, error, eventId, details } = span;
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
  if (details.length === 0 && !eventId) return <div class="span">{line}</div>;
  return (
    <details>
      <summary class="span">{line}</summary>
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
