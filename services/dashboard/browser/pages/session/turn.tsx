import type { ComponentChildren, VNode } from 'preact';
import type { Turn } from '../../../src/views/index.ts';
import { dateTime, duration } from '../../lib/format.ts';
import { Badge, type Tone } from '../../parts/states.tsx';
import { inputsOf, isByPerson, Offered, speakerOf } from './sayings.tsx';
import { tokens, Waterfall } from './waterfall.tsx';

const TONES = new Map<string, Tone>([
  ['answered', 'good'],
  ['handed_off', 'warn'],
  ['failed', 'bad'],
]);

export function TurnStatus({ status, error }: Turn): VNode | null {
  if (!status) return null;
  const tone = error && status === 'answered' ? 'warn' : TONES.get(status);
  return <Badge tone={tone}>{[status, error].filter(Boolean).join(': ').replaceAll('_', ' ')}</Badge>;
}

interface Props {
  turn: Turn;
  isRunning: boolean;
  onRetry?(): void;
}

export function TurnCard({ turn, isRunning, onRetry }: Props): VNode {
  const { reply, usage, start, end } = turn;
  return (
    <article class="turn card">
      <header class="row spread">
        <span class="row">
          {isRunning ? (
            <Badge tone="busy">Running</Badge>
          ) : (
            turn.message?.kind !== 'reply' && <TurnStatus {...turn} />
          )}
          <time class="muted small">{dateTime(start)}</time>
          {turn.retryOf && <Badge>Retry of {turn.retryOf}</Badge>}
          {turn.status === 'failed' && onRetry && (
            <button type="button" onClick={onRetry}>
              Answer again
            </button>
          )}
        </span>
        <span class="row small">
          {usage && <span class="muted">Tokens: {tokens(usage)}</span>}
          {!isRunning && !isByPerson(turn) && <strong>{duration(end - start)}</strong>}
        </span>
      </header>
      {inputsOf(turn).map((input, index) => (
        <Line key={index} who={speakerOf(input)}>
          {input.text}
          {input.attachments.map((type, index) => (
            <Badge key={index}>{type}</Badge>
          ))}
          {turn.merged.includes(input) && <Badge>merged</Badge>}
        </Line>
      ))}
      {turn.transcriptionErrors.map((error) => (
        <Line key={error} who="Voice note">
          <span class="bad">{error}</span>
        </Line>
      ))}
      {turn.steps.length > 0 && <Waterfall turn={turn} isRunning={isRunning} />}
      {turn.hookErrors.map((error) => (
        <Line key={error} who="Hook">
          <span class="bad">{error}</span>
        </Line>
      ))}
      {[turn.delayReply, reply].filter(Boolean).map((words) => (
        <Line key={words} who="Agent">
          {words}
        </Line>
      ))}
      {turn.choices.length > 0 && (
        <div class="saying">
          <span class="who">Choices</span>
          <Offered {...turn} />
        </div>
      )}
      {turn.handoffReason && <Line who="Hand-off">{turn.handoffReason}</Line>}
      {turn.status === 'merged' && <p class="muted">It joined an earlier turn, which has the reply.</p>}
    </article>
  );
}

const Line = ({ who, children }: { who: string; children: ComponentChildren }): VNode => (
  <div class="saying">
    <span class="who">{who}</span>
    <p class="said" dir="auto">
      {children}
    </p>
  </div>
);
