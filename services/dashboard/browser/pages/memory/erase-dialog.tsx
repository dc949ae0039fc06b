import type { UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useView } from '../../lib/use-view.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { Loaded, Notice } from '../../parts/states.tsx';
import { inWords, isNothing, nothingOn } from './user-counts.ts';

interface Props {
  ids: UserIds;
  onErase(ids: UserIds): void;
  onClose(): void;
}

export function EraseDialog({ ids, onErase, onClose }: Props): VNode {
  const [typed, setTyped] = useState('');
  const held = useView('/api/user/counts', { ...ids });
  return (
    <Dialog title={`Erase ${ids.user} from ${ids.app}?`} onClose={onClose}>
      {(close) => (
        <form
          class="stack"
          onSubmit={(event) => {
            event.preventDefault();
            onErase(ids);
            close();
          }}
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
          <label>
            Type the user's id to confirm
            <input autocomplete="off" onInput={({ currentTarget }) => setTyped(currentTarget.value)} />
          </label>
          <div class="row end">
            <button type="button" onClick={close}>
              Keep
            </button>
            <button type="submit" class="danger" disabled={typed !== ids.user}>
              Erase for good
            </button>
          </div>
        </form>
      )}
    </Dialog>
  );
}
