import type { UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

interface Props {
  ids: UserIds;
  onErase(ids: UserIds): void;
  onClose(): void;
}

export function EraseDialog({ ids, onErase, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [typed, setTyped] = useState('');
  useEffect(() => dialog.current?.showModal(), []);

  function erase(event: SubmitEvent): void {
    event.preventDefault();
    onErase(ids);
    dialog.current?.close();
  }

  return (
    <dialog ref={dialog} class="card" aria-labelledby="erase-title" onClose={onClose}>
      <form class="stack" onSubmit={erase}>
        <h2 id="erase-title">
          Erase {ids.user} from {ids.app}?
        </h2>
        <p class="muted">
          Their messages, sessions, state, profile, memories and vectors are deleted. No replay brings them
          back.
        </p>
        <label>
          Type the user's id to confirm
          <input autocomplete="off" onInput={({ currentTarget }) => setTyped(currentTarget.value)} />
        </label>
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep
          </button>
          <button type="submit" class="danger" disabled={typed !== ids.user}>
            Erase for good
          </button>
        </div>
      </form>
    </dialog>
  );
}
