import type { UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useView } from '../../lib/use-view.ts';
import { ConfirmDialog } from '../../parts/dialog.tsx';
import { Loaded, Notice } from '../../parts/states.tsx';
import { inWords, isNothing, nothingOn } from './user-counts.ts';

interface Props {
  ids: UserIds;
  onErase(ids: UserIds): void;
  onClose(): void;
}

export function EraseDialog({ ids, onErase, onClose }: Props): VNode {
  const held = useView('/api/user/counts', { ...ids });
  function erase(): void {
    onErase(ids);
    onClose();
  }
  return (
    <ConfirmDialog
      title={`Erase ${ids.user} from ${ids.app}?`}
      name={ids.user}
      noun="user's id"
      verb="Erase"
      onConfirm={erase}
      onClose={onClose}
    >
      <Loaded view={held}>
        {(counts) =>
          isNothing(counts) ? (
            <Notice tone="warn">{nothingOn(ids)}</Notice>
          ) : (
            <p>
              This deletes <strong>{inWords(counts)}</strong>, with their memories and vectors. No replay
              brings them back.
            </p>
          )
        }
      </Loaded>
    </ConfirmDialog>
  );
}
