import type { VNode } from 'preact';
import type { Progress } from '../../../src/views/index.ts';
import { Icon } from '../../parts/icon.tsx';
import { Notice } from '../../parts/states.tsx';
import { legsOf } from './legs.ts';

export function Journey({ progress }: { progress: Progress }): VNode {
  const setback = progress.agent?.setback;
  return (
    <>
      <ol class="journey card" aria-label="Progress through the pipeline">
        {legsOf(progress).map(({ service, state, title, note }) => (
          <li key={service} class={`leg-${state}`}>
            <span class="dot">
              {state === 'done' && <Icon name="done" />}
              {(state === 'warn' || state === 'bad') && <Icon name="alert" />}
            </span>
            <div>
              <strong>{title}</strong> <code class="muted">{service}</code>
              <p class="muted small">{note}</p>
            </div>
          </li>
        ))}
      </ol>
      {setback && (
        <Notice tone="warn">
          <strong>The agent will try again.</strong> {setback.error}
        </Notice>
      )}
    </>
  );
}
