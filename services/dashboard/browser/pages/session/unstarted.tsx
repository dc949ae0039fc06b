import type { VNode } from 'preact';
import type { UpcomingInput } from '../../../src/views/index.ts';
import { ago, dateTime } from '../../lib/format.ts';
import { Badge } from '../../parts/states.tsx';
import { speakerLabel } from './inputs.tsx';

export function Unstarted({ title, inputs }: { title: string; inputs: UpcomingInput[] }): VNode | null {
  if (inputs.length === 0) return null;
  return (
    <section class="waits card" aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {inputs.map((input) => (
          <li key={input.messageId}>
            <span class="who">{speakerLabel(input)}</span>
            <p class="said" dir="auto">
              {input.text}
              {input.attachments.map((type, index) => (
                <Badge key={index}>{type}</Badge>
              ))}
            </p>
            <time class="muted small" title={dateTime(input.receivedAt)}>
              {ago(input.receivedAt)}
            </time>
          </li>
        ))}
      </ul>
    </section>
  );
}
