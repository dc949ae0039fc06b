import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';

interface Props {
  title: string;
  about: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, about, actions, children }: Props): VNode {
  useEffect(() => {
    document.title = `${title} · Recado`;
  }, [title]);
  return (
    <>
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          <p class="muted">{about}</p>
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}
