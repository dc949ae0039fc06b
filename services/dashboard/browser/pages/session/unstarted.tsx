import type { VNode } from 'preact';
import type { UpcomingInput } from '../../../src/views/index.ts';
import { Prose } from '../../parts/prose.tsx';
import { Ago } from '../../parts/times.tsx';
import { InputText, speakerLabel } from './inputs.tsx';

export function Unstarted({ title, inputs }: { title: string; inputs: UpcomingInput[] }): VNode | null {
  if (inputs.length === 0) return null;
  return (
    <section class="waits card" aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {inputs.map((input) => (
          <li key={input.messageId}>
            <span class="who">{speakerLabel(input)}</span>
            <Prose>
              <InputText {...input} />
            </Prose>
            <span class="muted small">
              <Ago at={input.receivedAt} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
