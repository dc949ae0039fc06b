import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children(close: () => void): ComponentChildren;
}

export function Dialog({ title, isWide, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={isWide ? 'card wide' : 'card'} aria-label={title} onClose={onClose}>
      <div class="stack">
        <h2>{title}</h2>
        {children(() => dialog.current?.close())}
      </div>
    </dialog>
  );
}
