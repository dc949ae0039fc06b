import type { VNode } from 'preact';

interface SelectProps {
  label: string;
  /** It is offered even if it is not among the options, as after a link to something that is gone. */
  chosen?: string;
  /** Each is a value that is shown as it is, or a value with its words. */
  options: (string | [value: string, words: string])[];
  isInline?: boolean;
  onChoose(value: string): void;
}

export function Select({ label, chosen = '', options, isInline, onChoose }: SelectProps): VNode {
  const words = new Map(options.map((option) => (typeof option === 'string' ? [option, option] : option)));
  if (chosen && !words.has(chosen)) words.set(chosen, chosen);
  return (
    <label class={isInline ? 'inline' : undefined}>
      {label}
      <select value={chosen} onInput={({ currentTarget }) => onChoose(currentTarget.value)}>
        {[...words].map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** What an input suggests, if it names the `id` as its `list`. */
export const Suggestions = ({ id, values }: { id: string; values: string[] }): VNode => (
  <datalist id={id}>
    {values.map((value) => (
      <option key={value} value={value} />
    ))}
  </datalist>
);
