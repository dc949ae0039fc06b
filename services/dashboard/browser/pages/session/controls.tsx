import type { Control, SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { counted } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import type { Action } from '../../lib/use-action.ts';
import type { Session } from './use-session.ts';

interface Props {
  ids: SessionIds;
  session: Session;
  action: Action;
}

/** The cancel and finish buttons, each shown only when it would change something. */
export function Controls({ ids, session: { progress, current, queued }, action }: Props): VNode {
  const { agent, ingest } = progress.data ?? {};
  const pending = ingest?.pending ?? 0;
  const mayCancel = (upTo?: string): boolean => {
    const calls = queued.filter(
      ({ approvedTool, messageId }) => approvedTool && messageId === (upTo ?? messageId),
    );
    const names = calls.map(({ approvedTool }) => approvedTool).join(', ');
    return (
      calls.length === 0 ||
      confirm(`This also cancels what was approved and has not run yet: ${names}. Cancel it?`)
    );
  };
  const button = (label: string, control: Control, upTo?: string): VNode => (
    <button
      key={label}
      type="button"
      class={control === 'cancel' ? 'danger' : undefined}
      onClick={() =>
        (control !== 'cancel' || mayCancel(upTo)) &&
        action.run(() => post('/api/control', { ...ids, control, upTo }))
      }
    >
      {label}
    </button>
  );
  return (
    <div class="row">
      {pending > 0 && current && button('Cancel the turn', 'cancel', current)}
      {pending > 1 && queued.length > 0 && button(`Cancel all ${counted(pending, 'message')}`, 'cancel')}
      {agent && (agent.handedOff || agent.archivedSeq < agent.lastSeq) && button('Finish', 'finish')}
      {agent && <a href={linkTo('inbox', ids)}>Open in the inbox</a>}
    </div>
  );
}
