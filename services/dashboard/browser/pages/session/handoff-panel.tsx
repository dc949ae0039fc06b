import type { SessionIds, SessionStatus } from '@recado/contracts';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { Composer } from '../../parts/composer.tsx';
import { Notice, Outcome } from '../../parts/states.tsx';

interface Props {
  ids: SessionIds;
  standing?: SessionStatus | null;
  onChange(): void;
  /** The session's other buttons. */
  children: ComponentChildren;
}

/** Where an operator takes a session, and then writes to its user. */
export function HandoffPanel({ ids, standing, onChange, children }: Props): VNode {
  const { handedOff, handoffReason } = standing ?? {};
  const action = useAction();
  // A hand-off is queued behind the session's earlier inputs, which can take long during an outage.
  const [isAsked, setAsked] = useState(false);
  useEffect(() => void (handedOff && setAsked(false)), [handedOff, isAsked]);

  function take(event: SubmitEvent): void {
    const reason = submitted(event).reason?.trim() || undefined;
    action.run(async () => {
      await post('/api/control', { ...ids, control: 'handoff', reason });
      setAsked(true);
      onChange();
      return undefined;
    });
  }

  if (handedOff)
    return (
      <section class="handoff-panel card" aria-label="Write as a person">
        <div>
          <h2>A person has this session</h2>
          {handoffReason && (
            <p class="reason said" dir="auto">
              {handoffReason}
            </p>
          )}
        </div>
        <div class="row end">{children}</div>
        <Composer
          label="Reply"
          placeholder="Write to the user"
          takesFocus={isAsked}
          send={(reply) => post('/api/reply', { ...ids, ...reply }).then(onChange)}
        />
      </section>
    );
  return (
    <form class="take card stack" onSubmit={take}>
      <Outcome of={action} />
      {isAsked && <Notice>The session is yours once the agent has ended what came before.</Notice>}
      <div class="row">
        {children}
        {standing && !isAsked && (
          <>
            <input
              name="reason"
              maxLength={10_000}
              aria-label="Reason"
              placeholder="Reason (the user is not told)"
            />
            <button type="submit">Take the session</button>
          </>
        )}
      </div>
    </form>
  );
}
