import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { go } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { Outcome } from '../../parts/states.tsx';
import { dropDraft } from './use-draft.ts';

export function DeleteDialog({ app, onClose }: { app: string; onClose(): void }): VNode {
  const [typed, setTyped] = useState('');
  const action = useAction();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    action.run(async () => {
      await post('/api/app/delete', { app });
      dropDraft(app);
      return void go('apps');
    });
  }

  return (
    <Dialog title={`Delete ${app}?`} onClose={onClose}>
      {(close) => (
        <form class="stack" onSubmit={submit}>
          <p>
            Its channels stop, and <strong>all its data is erased</strong>: conversations, memories,
            knowledge, versions and keys. Nothing brings them back.
          </p>
          <label>
            Type the app's name to confirm
            <input autocomplete="off" onInput={({ currentTarget }) => setTyped(currentTarget.value)} />
          </label>
          <Outcome of={action} />
          <div class="row end">
            <button type="button" onClick={close}>
              Keep
            </button>
            <button type="submit" class="danger" disabled={typed !== app || action.busy}>
              Delete for good
            </button>
          </div>
        </form>
      )}
    </Dialog>
  );
}
