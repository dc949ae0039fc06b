import type { Figures } from '@recado/contracts';
import type { VNode } from 'preact';
import { counted, number } from '../../lib/format.ts';
import { changeOf, MEASURES, type Measure, type Shown, sessionsLink, written } from './measures.ts';

const spread = ({ p95Ms = 0 }: Figures['firstReply']): string =>
  `Half were quicker, and 95% took under ${written(p95Ms, 'ms')}.`;

const HEADLINES: [Measure, explain: (figures: Figures) => string][] = [
  [MEASURES.conversations, ({ messages }) => `With ${counted(messages, 'message')} from users.`],
  [
    MEASURES.resolved,
    ({ resolved, ended }) =>
      ended > 0
        ? `${number(resolved)} of the ${number(ended)} that ended had no person and no failure.`
        : 'No conversation has ended.',
  ],
  [
    MEASURES.handoffs,
    ({ handoffs, conversations }) =>
      handoffs > 0 && conversations > 0
        ? `${number(Math.round((1_000 * handoffs) / conversations) / 10)} for every 100 conversations.`
        : '',
  ],
  [
    MEASURES.handoffWait,
    ({ handoffs, handoffWait: wait }) =>
      handoffs === 0
        ? 'Nobody was handed off.'
        : `${number(wait.count)} of ${counted(handoffs, 'hand-off')} got a reply. ${wait.count > 0 ? spread(wait) : ''}`,
  ],
  [
    MEASURES.firstReply,
    ({ firstReply }) => (firstReply.count > 0 ? spread(firstReply) : 'The agent gave no reply.'),
  ],
  [MEASURES.failed, () => 'Times that the agent could give no real answer.'],
  [
    MEASURES.liked,
    ({ feedback: { up, down } }) =>
      up + down > 0 ? `${number(up)} up, ${number(down)} down.` : 'No reply was rated.',
  ],
  [
    MEASURES.cost,
    ({ cost, conversations, unpricedCalls }) => {
      if (unpricedCalls > 0) return `Without ${counted(unpricedCalls, 'call')} of unknown cost.`;
      return conversations > 0 ? `${written(cost / conversations, 'cost')} for each conversation.` : '';
    },
  ],
];

export const Headlines = (shown: Shown): VNode => (
  <dl class="headlines">
    {HEADLINES.map(([measure, explain]) => {
      const { label, of, unit, figure } = measure;
      const value = of(shown.report);
      const text = written(value, unit);
      return (
        <div key={label} class="card">
          <dt>{label}</dt>
          <dd class="figure">
            {figure && (value || (value === 0 && figure === 'feedback')) ? (
              <a href={sessionsLink(shown, figure)} aria-label={`${label}: ${text}. List the sessions`}>
                {text}
              </a>
            ) : (
              text
            )}
          </dd>
          {shown.before && <Change measure={measure} now={value} before={of(shown.before)} />}
          <dd class="muted small">{explain(shown.report)}</dd>
        </div>
      );
    })}
  </dl>
);

function Change({ measure, now, before }: { measure: Measure; now?: number; before?: number }): VNode | null {
  if (before === undefined) return null;
  const was = written(before, measure.unit);
  if (now === undefined) return <dd class="change muted small">Was {was}</dd>;
  const { direction, size, tone } = changeOf(measure, now, before);
  if (direction === 'none') return <dd class="change muted small">As before</dd>;
  return (
    <dd class="change small">
      <strong class={tone}>
        <span role="img" aria-label={direction}>
          {direction === 'up' ? '↑' : '↓'}
        </span>{' '}
        {size}
      </strong>{' '}
      <span class="muted">from {was}</span>
    </dd>
  );
}
