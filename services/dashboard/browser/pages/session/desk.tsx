import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useOperatorName } from '../../lib/use-operator-name.ts';
import { Composer } from '../../parts/composer.tsx';
import { NameField } from '../../parts/name-field.tsx';
import { Notice, Outcome } from '../../parts/states.tsx';

interface Props {
  ids: SessionIds;
  handedOff: boolean;
  onChange(): void;
}

/** Where an operator takes a session, and then writes to its user. */
export function Desk({ ids, handedOff, onChange }: Props): VNode {
  const action = useAction();
  const name = useOperatorName();
  // A hand-off waits its turn in the session's order, which an outage can make long.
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
      <section class="desk card" aria-label="Write as a person">
        <div class="row spread">
          <h2>A person has this session</h2>
          <NameField name={name} />
        </div>
        <Composer
          label="Reply"
          placeholder="Write to the user"
          takesFocus={isAsked}
          send={(reply) => post('/api/reply', { ...ids, ...reply, author: name.value }).then(onChange)}
        />
      </section>
    );
  if (isAsked) return <Notice>The session is yours once the agent has ended what came before.</Notice>;
  return (
    <form class="take card stack" onSubmit={take}>
      <Outcome of={action} />
      <div class="row">
        <input
          name="reason"
          maxLength={10_000}
          aria-label="Reason"
          placeholder="Reason (the user is not told)"
        />
        <button type="submit">Take the session</button>
      </div>
    </form>
  );
}
