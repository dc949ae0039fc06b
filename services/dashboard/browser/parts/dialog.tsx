import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Props {
  title: string;
  isWide?: boolean;
  /** Asks the parent to stop drawing the dialog. */
  onClose(): void;
  children: ComponentChildren;
}

/** It is open for as long as it is drawn. */
export function Dialog({ title, isWide, onClose, children }: Props): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing gives the keyboard focus back, which removing the element would not.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class={isWide ? 'card wide' : 'card'}
      aria-label={title}
      onClose={() => ref.current && onClose()}
    >
      <div class="stack">
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps extends Props {
  /** What must be typed, and what the label calls it. */
  name: string;
  noun: string;
  verb: string;
  onConfirm(): void;
}

/** For a deletion that cannot be undone. Its button works only once the name has been typed. */
export function ConfirmDialog({ name, noun, verb, onConfirm, children, ...dialog }: ConfirmProps): VNode {
  const [typed, setTyped] = useState('');
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onConfirm();
  }
  return (
    <Dialog {...dialog}>
      <form class="stack" onSubmit={submit}>
        {children}
        <label>
          Type the {noun} to confirm
          <input autocomplete="off" onInput={({ currentTarget }) => setTyped(currentTarget.value)} />
        </label>
        <div class="row end">
          <button type="button" onClick={dialog.onClose}>
            Keep
          </button>
          <button type="submit" class="danger" disabled={typed !== name}>
            {verb} for good
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** Shows values that are given only once, ready to be copied. `secrets` has them by their labels. */
export const SecretsDialog = ({
  secrets,
  children,
  ...dialog
}: Props & { secrets: Record<string, string> }): VNode => (
  <Dialog {...dialog}>
    <p>{children}</p>
    {Object.entries(secrets).map(([label, value]) => (
      <label key={label}>
        {label}
        <input readOnly value={value} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
    ))}
    <div class="row end">
      <button type="button" class="primary" onClick={dialog.onClose}>
        Done
      </button>
    </div>
  </Dialog>
);
