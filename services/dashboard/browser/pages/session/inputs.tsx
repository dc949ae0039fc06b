import type { VNode } from 'preact';
import type { Turn, TurnInput } from '../../../src/views/index.ts';
import { Badge } from '../../parts/states.tsx';

const SPEAKERS: Record<TurnInput['kind'], string> = {
  message: 'User',
  retry: 'Retry',
  trigger: 'Trigger',
  outreach: 'Outreach',
  reply: 'Person',
  decision: 'Decision',
  callback: 'Callback',
  handoff: 'Hand-off',
  handback: 'Hand-back',
  followUp: 'Follow-up',
};

export const speakerLabel = ({ kind, by }: Pick<TurnInput, 'kind' | 'by'>): string =>
  [SPEAKERS[kind], by].filter(Boolean).join(': ');

/** The inputs to show for a turn. A retry has no text of its own, so it is left out. */
export const inputsOf = ({ message, retryOf, merged }: Turn): TurnInput[] =>
  message && !retryOf ? [message, ...merged] : merged;

/** A person's reply, a hand-off and a hand-back are only logged, and ask nothing of the agent. */
export const isByPerson = ({ message }: Turn): boolean =>
  message?.kind === 'reply' || message?.kind === 'handoff' || message?.kind === 'handback';

export const Offered = ({
  choices,
  onPick,
}: Pick<Turn, 'choices'> & { onPick?(label: string): void }): VNode | null =>
  choices.length === 0 ? null : (
    <ul class="offered row" aria-label="Choices offered">
      {choices.map(({ label }, index) => (
        <li key={index} dir="auto">
          {onPick ? (
            <button type="button" onClick={() => onPick(label)}>
              {label}
            </button>
          ) : (
            <span>{label}</span>
          )}
        </li>
      ))}
    </ul>
  );

export const InputText = ({ text, attachments }: Pick<TurnInput, 'text' | 'attachments'>): VNode => (
  <>
    {text}
    {attachments.map((type, index) => (
      <Badge key={index}>{type}</Badge>
    ))}
  </>
);
