import type { RenderableProps, VNode } from 'preact';

export const Figure = ({
  label,
  value,
  children,
}: RenderableProps<{ label: string; value: string }>): VNode => (
  <div>
    <dt>{label}</dt>
    <dd class="figure">{value}</dd>
    <dd class="muted">{children}</dd>
  </div>
);
