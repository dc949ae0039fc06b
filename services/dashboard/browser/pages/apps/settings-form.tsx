import type { TemplateForm } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { listed } from '../../lib/format.ts';
import { Notice } from '../../parts/states.tsx';
import { Field, Form } from './fields.tsx';
import { faultsIn, labelAt, rootOf } from './schema.ts';

interface Props {
  form: TemplateForm;
  settings: unknown;
  /** The paths of the secrets that are set. */
  secrets?: string[];
  refusal?: string;
  onChange(settings: unknown): void;
}

/** A refusal that names settings is shown at their fields, and the first of them gets the focus. */
export function SettingsFields({ form, settings, secrets = [], refusal, onChange }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(), [refusal]);
  return (
    <div ref={box} class="settings">
      <Form.Provider value={{ form, secrets, faults: faultsIn(refusal) }}>
        <Field setting={rootOf(form)} value={settings} onChange={onChange} />
      </Form.Provider>
    </div>
  );
}

export function RefusalNotice({ form, refusal }: Partial<Pick<Props, 'form' | 'refusal'>>): VNode | null {
  if (!refusal) return null;
  const labels = new Set([...faultsIn(refusal).keys()].map((path) => labelAt(form, path)));
  const isAtFields = labels.size > 0 && refusal.startsWith('settings.');
  return (
    <Notice tone="bad">{isAtFields ? `Nothing was changed. Check ${listed([...labels])}.` : refusal}</Notice>
  );
}
