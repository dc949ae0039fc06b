import type { Ref, VNode } from 'preact';
import type { OperatorName } from '../lib/use-operator-name.ts';

export const NameField = ({ name, field }: { name: OperatorName; field?: Ref<HTMLInputElement> }): VNode => (
  <label class="inline">
    Your name
    <input
      ref={field}
      value={name.typed}
      size={14}
      maxLength={255}
      autocomplete="name"
      onInput={({ currentTarget }) => name.set(currentTarget.value)}
    />
  </label>
);
