import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { go } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { ConfirmDialog } from '../../parts/dialog.tsx';
import { Outcome } from '../../parts/states.tsx';
import { dropDraft } from './use-draft.ts';

export function DeleteDialog({ app, onClose }: { app: string; onClose(): void }): VNode {
  const action = useAction();
  const remove = (): unknown =>
    action.run(async () => {
      await post('/api/app/delete', { app });
      dropDraft(app);
      go('apps');
    });

  return (
    <ConfirmDialog
      title={`Delete ${app}?`}
      name={app}
      noun="app's name"
      verb="Delete"
      onConfirm={remove}
      onClose={onClose}
    >
      <p>
        Its channels stop, and <strong>all its data is erased</strong>: conversations, memories, knowledge,
        versions and keys. Nothing brings them back.
      </p>
      <Outcome of={action} />
    </ConfirmDialog>
  );
}
