import type { VNode } from 'preact';
import type { Progress } from '../../../src/views/index.ts';
import { errorInWords } from '../../lib/words.ts';
import { Icon } from '../../parts/icon.tsx';
import { Notice } from '../../parts/states.tsx';
import { describeProgress } from './service-progress.ts';

export const PipelineProgress = ({ progress }: { progress: Progress }): VNode => (
  <ol class="pipeline-progress card" aria-label="Progress through the pipeline">
    {describeProgress(progress).map(({ service, state, title, detail }) => (
      <li key={service} class={`stage-${state}`}>
        <span class="dot">
          {state === 'done' && <Icon name="done" />}
          {(state === 'warn' || state === 'bad') && <Icon name="alert" />}
        </span>
        <div>
          <strong>{title}</strong> <code class="muted">{service}</code>
          <p class="muted small">{detail}</p>
        </div>
      </li>
    ))}
  </ol>
);

export const Setbacks = ({ agent, ingest }: Progress): VNode => (
  <>
    {agent?.lastFailure && (
      <Notice tone="warn">
        <strong>The agent will try again.</strong> {errorInWords(agent.lastFailure.error)}
      </Notice>
    )}
    {ingest?.undelivered && (
      <Notice tone="bad">
        <strong>A reply has not reached the user.</strong> {ingest.undelivered}
      </Notice>
    )}
  </>
);
