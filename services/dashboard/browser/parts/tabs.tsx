import type { VNode } from 'preact';

interface Props<Value> {
  label: string;
  options: [Value, label: string][];
  chosen: Value;
  linkOf(value: Value): string;
}

export const Tabs = <Value,>({ label, options, chosen, linkOf }: Props<Value>): VNode => (
  <ul class="tabs" aria-label={label}>
    {options.map(([value, name]) => (
      <li key={name}>
        <a href={linkOf(value)} aria-current={value === chosen}>
          {name}
        </a>
      </li>
    ))}
  </ul>
);
