import type { VNode } from 'preact';
import { useView } from '../lib/use-view.ts';
import { Suggestions } from './fields.tsx';

interface Props {
  label?: string;
  app?: string;
  onChange?(): void;
}

/** A form's field `app`. It suggests the apps, and takes any name, since data can outlive its app. */
export function AppField({ label = 'App', app, onChange }: Props): VNode {
  const apps = useView('/api/apps').data ?? [];
  const shown = app ?? apps[0];
  return (
    <>
      <label class="id">
        {label}
        <input key={shown} name="app" list="apps" defaultValue={shown} required onChange={onChange} />
      </label>
      <Suggestions id="apps" values={apps} />
    </>
  );
}
