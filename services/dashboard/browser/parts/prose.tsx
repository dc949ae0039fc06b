import type { RenderableProps, VNode } from 'preact';

/** What a user, a person or a model wrote, with its own line breaks and direction. */
export const Prose = ({ children }: RenderableProps<object>): VNode => (
  <p class="said" dir="auto">
    {children}
  </p>
);
