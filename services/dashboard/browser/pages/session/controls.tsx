import type { Control, SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Progress } from '../../../src/views/index.ts';
import { post } from '../../lib/api.ts';
import type { Action } from '../../lib/use-action.ts';

interface Props {
  ids: SessionIds;
  progress?: Progress;
  action: Action;
}

/** Those of hand back, cancel and finish that would change something now. */
export function Controls({ ids, progress: { agent, ingest } = {}, action }: Props): VNode {
  const button = (control: Control, label: string): VNode => (
    <button
      key={control}
      type="button"
      onClick={() => action.run(async () => void (await post('/api/control', { ...ids, control })))}
    >
      {label}
    </button>
  );
  return (
    <>
      {agent?.handedOff && button('handback', 'Hand back')}
      {Boolean(ingest?.pending) && button('cancel', 'Cancel the turn')}
      {agent && agent.archivedSeq < agent.lastSeq && button('finish', 'Finish')}
    </>
  );
}
