import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { dateTime } from '../../lib/format.ts';
import { useAction } from '../../lib/use-action.ts';
import { SecretsDialog } from '../../parts/dialog.tsx';
import { Outcome } from '../../parts/states.tsx';
import type { AppProps } from './editor.tsx';

export function Keys({ details: { name: app, keys }, reload }: AppProps): VNode {
  const action = useAction();
  const [added, setAdded] = useState<{ id: string; key: string }>();

  const add = (): unknown =>
    action.run(async () => {
      setAdded(await post('/api/app/add-key', { app }));
      await reload();
    });

  const remove = (id: string): unknown =>
    confirm('Delete this key? Whatever uses it is refused at once.') &&
    action.run(async () => {
      await post('/api/app/remove-key', { app, id });
      await reload();
      return 'The key was deleted.';
    });

  return (
    <section class="card stack" aria-label="Keys">
      <header class="row spread">
        <p class="muted">A key opens the API for this app alone.{keys.length === 0 && ' It has none yet.'}</p>
        <button type="button" class="primary" onClick={add}>
          Make a key
        </button>
      </header>
      {keys.map(({ id, createdAt }) => (
        <div key={id} class="row spread">
          <p>
            <code>{id}</code> <span class="muted">made {dateTime(createdAt)}</span>
          </p>
          <button type="button" class="danger" onClick={() => remove(id)}>
            Delete
          </button>
        </div>
      ))}
      <Outcome of={action} />
      {added && (
        <SecretsDialog
          title="Copy the new key"
          secrets={{ Key: added.key }}
          onClose={() => setAdded(undefined)}
        >
          It is shown only now. The list has it by its id, <code>{added.id}</code>.
        </SecretsDialog>
      )}
    </section>
  );
}
