import type { VNode } from 'preact';
import { useView } from '../lib/use-view.ts';

/** A form's field `app`. It suggests the apps of the config, and takes any name, since data can outlive its app. */
export function AppField({ app, onChange }: { app?: string; onChange?(): void }): VNode {
  const apps = useView('/api/apps').data ?? [];
  const shown = app ?? apps[0];
  return (
    <>
      <label class="id">
        App
        <input key={shown} name="app" list="apps" defaultValue={shown} required onChange={onChange} />
      </label>
      <datalist id="apps">
        {apps.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
