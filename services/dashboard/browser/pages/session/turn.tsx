import type { VNode } from 'preact';
import type { Turn } from '../../../src/views/index.ts';
import { dateTime, duration } from '../../lib/format.ts';
import { Badge, type Tone } from '../../parts/states.tsx';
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
  const { message, reply, usage, start, end } = turn;
  return (
    <article class="turn card">
      <header class="row spread">
        <span class="row">
          {isRunning ? <Badge tone="busy">Running</Badge> : <TurnStatus {...turn} />}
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
          {!isRunning && <strong>{duration(end - start)}</strong>}
        </span>
      </header>
      {message && !turn.retryOf && (
        <div class="saying">
          <span class="who">User</span>
          <p class="said" dir="auto">
            {message.text}
            {message.attachments.map((type, index) => (
              <Badge key={index}>{type}</Badge>
            ))}
          </p>
        </div>
      )}
      {turn.steps.length > 0 && <Waterfall turn={turn} isRunning={isRunning} />}
      {[turn.delayReply, reply].filter(Boolean).map((words) => (
        <div class="saying" key={words}>
          <span class="who">Agent</span>
          <p class="said" dir="auto">
            {words}
          </p>
        </div>
      ))}
    </article>
  );
}
