import type { VNode } from 'preact';
import { counted } from '../../lib/format.ts';
import { useAction } from '../../lib/use-action.ts';
import { errorInWords } from '../../lib/words.ts';
import { Badge } from '../../parts/states.tsx';
import { Ago } from '../../parts/times.tsx';
import { ReasonBadge, type UnansweredSession, Who } from '../../parts/unanswered.tsx';
import { dismiss, isDismissible, retry } from './actions.ts';

export function Row({ session, hasEnded }: { session: UnansweredSession; hasEnded: boolean }): VNode {
  const { lack, error, since, messages } = session;
  const action = useAction();
  const cause = error ? errorInWords(error) : counted(messages, 'message');
  const isOpen = isDismissible(lack) && !hasEnded;
  const hasActed = action.busy || action.report !== undefined;

  // A button that was used stays, with `aria-disabled`, since `disabled` would take the keyboard focus from it.
  const button = (label: string, done: string, act: typeof retry, isPossible: boolean): VNode | false =>
    (isPossible || hasActed) && (
      <button
        type="button"
        aria-disabled={!isPossible}
        onClick={() => isPossible && action.run(async () => ((await act(session)) > 0 ? done : undefined))}
      >
        {!isPossible && action.report === done ? done : label}
      </button>
    );

  return (
    <tr class={hasEnded ? 'ended' : undefined}>
      <td class="wide">
        <Who {...session} />
        <p class={action.error ? 'bad small' : 'muted small clipped'} title={cause}>
          {action.error ?? cause}
        </p>
      </td>
      <td>{hasEnded ? <Badge>Moved on</Badge> : <ReasonBadge {...session} />}</td>
      <td class="numeric muted">
        <Ago at={since} />
      </td>
      <td>
        <div class="row end">
          {(lack === 'failed' || action.report === 'Retried') &&
            button('Retry', 'Retried', retry, isOpen && lack === 'failed')}
          {button('Dismiss', 'Dismissed', dismiss, isOpen)}
        </div>
      </td>
    </tr>
  );
}
