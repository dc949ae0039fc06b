import type { Delivery, Feedback } from '@recado/contracts';
import type { ComponentChildren, VNode } from 'preact';
import type { Turn } from '../../../src/views/index.ts';
import { dateTime, duration, money, percent } from '../../lib/format.ts';
import { errorInWords, outcomeInWords } from '../../lib/words.ts';
import { DeliveryState } from '../../parts/delivery.tsx';
import { Prose } from '../../parts/prose.tsx';
import { Badge } from '../../parts/states.tsx';
import { InputText, inputsOf, isByPerson, Offered, speakerLabel } from './inputs.tsx';
import { tokens, Waterfall, type WaterfallProps } from './waterfall.tsx';

export function TurnStatus({ status, error }: Turn): VNode | null {
  if (!status) return null;
  const [label, tone] = outcomeInWords(status, error);
  return (
    <span class="row">
      <Badge tone={tone}>{label}</Badge>
      {error && <span class="bad small">{errorInWords(error)}</span>}
    </span>
  );
}

interface Props extends WaterfallProps {
  delivery?: Delivery;
  feedback?: Feedback;
  onRetry?(): void;
}

export function TurnCard({ ids, turn, isRunning, isDelayed, delivery, feedback, onRetry }: Props): VNode {
  const { reply, usage, start, end } = turn;
  const isOnlySent = turn.message?.kind === 'reply' || turn.message?.kind === 'outreach';
  return (
    <article class="turn card" tabIndex={-1}>
      <header class="row spread">
        <span class="row">
          {isRunning ? (
            <Badge tone={isDelayed ? 'warn' : 'busy'}>{isDelayed ? 'Trying again' : 'Running'}</Badge>
          ) : (
            !isOnlySent && <TurnStatus {...turn} />
          )}
          <time class="muted small">{dateTime(start)}</time>
          {turn.appVersion && <Badge>Version {turn.appVersion}</Badge>}
          {turn.retryOf && <Badge>Retry of {turn.retryOf}</Badge>}
          {turn.status === 'failed' && onRetry && (
            <button type="button" onClick={onRetry}>
              Answer again
            </button>
          )}
        </span>
        <span class="row small">
          {usage && (
            <span class="muted">
              Tokens: {tokens(usage)}
              {usage.cachedTokens && `, ${percent(usage.cachedTokens, usage.inputTokens)} cached`}
              {usage.cost !== undefined && ` · Cost: ${money(usage.cost)}`}
            </span>
          )}
          {!isRunning && !isByPerson(turn) && <strong>{duration(end - start)}</strong>}
        </span>
      </header>
      {turn.handoffReason && (
        <Line who="Hand-off">
          <strong>{turn.handoffReason}</strong>
        </Line>
      )}
      {inputsOf(turn).map((input, index) => (
        <Line key={index} who={speakerLabel(input)}>
          <InputText {...input} />
          {turn.merged.includes(input) && <Badge>merged</Badge>}
        </Line>
      ))}
      {turn.transcriptionErrors.map((error) => (
        <Line key={error} who="Voice note">
          <span class="bad">{error}</span>
        </Line>
      ))}
      <Waterfall ids={ids} turn={turn} isRunning={isRunning} isDelayed={isDelayed} />
      {turn.hookErrors.map((error) => (
        <Line key={error} who="Hook">
          <span class="bad">{error}</span>
        </Line>
      ))}
      {[...turn.interim, reply].filter(Boolean).map((words, index) => (
        <Line key={index} who="Agent">
          {words}
        </Line>
      ))}
      {turn.choices.length > 0 && (
        <div class="turn-line">
          <span class="who">Choices</span>
          <Offered {...turn} />
        </div>
      )}
      {turn.files.length > 0 && <Line who="Files">{turn.files.join('\n')}</Line>}
      {delivery && (
        <Line who="Delivery">
          <DeliveryState {...delivery} />
        </Line>
      )}
      {feedback && (
        <Line who="Feedback">
          <strong class={feedback.score > 0 ? 'good' : 'bad'}>
            {feedback.score > 0 ? 'Thumbs up' : 'Thumbs down'}
          </strong>{' '}
          {feedback.comment}
        </Line>
      )}
      {turn.status === 'merged' && <p class="muted">It joined an earlier turn, which has the reply.</p>}
    </article>
  );
}

const Line = ({ who, children }: { who: string; children: ComponentChildren }): VNode => (
  <div class="turn-line">
    <span class="who">{who}</span>
    <Prose>{children}</Prose>
  </div>
);
