import type { ComponentChildren, VNode } from 'preact';

export type Columns = [heading: string, className?: string][];

interface Props {
  class?: string;
  columns: Columns;
  /** The rows. */
  children: ComponentChildren;
}

export const Table = ({ class: name = '', columns, children }: Props): VNode => (
  <table class={`card ${name}`}>
    <thead>
      <tr>
        {columns.map(([heading, className]) => (
          <th key={heading} class={className}>
            {heading}
          </th>
        ))}
      </tr>
    </thead>
    <tbody>{children}</tbody>
  </table>
);
