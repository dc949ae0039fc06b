// The launcher, and the dialog that it opens.
import type { JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Account } from '../account.ts';
import type { Site } from '../site.ts';
import { countUnread } from '../state/chat.ts';
import { readStored, writeStored } from '../storage/web-storage.ts';
import { fill, Settings, SMALL_SCREEN, TOUCH, useChanges } from './hooks.ts';
import { Icon } from './icon.tsx';
import { Panel } from './panel.tsx';

export function Widget({
  site,
  account,
  onOpen,
}: {
  site: Site;
  account: Account;
  onOpen(): void;
}): JSX.Element {
  const { words, language } = useContext(Settings);
  const dialog = useRef<HTMLDialogElement>(null);
  const launcher = useRef<HTMLButtonElement>(null);
  // An open chat stays open on the site's next page, unless it would hide that page.
  const [isOpen, setOpen] = useState(
    () => !SMALL_SCREEN.matches && readStored('sessionStorage', site.name) === true,
  );
  const wasToggled = useRef(false);
  const store = account.conversation?.store;
  useChanges(account);
  useChanges(store);
  useChanges(SMALL_SCREEN);
  useChanges(document, 'visibilitychange');
  useChanges(visualViewport, 'resize');
  useChanges(visualViewport, 'scroll');

  function toggle(open: boolean): void {
    wasToggled.current = true;
    writeStored('sessionStorage', site.name, open);
    setOpen(open);
    if (open) onOpen();
  }

  const isModal = isOpen && SMALL_SCREEN.matches;
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.close();
    // Unlike `show`, the attribute leaves the focus where it is.
    if (isModal) element.showModal();
    else element.open = isOpen;
    if (!wasToggled.current) return;
    const field = TOUCH.matches ? null : element.querySelector('textarea');
    (isOpen ? (field ?? element) : launcher.current)?.focus();
  }, [isOpen, isModal]);

  const unread = store ? countUnread(store.chat) : 0;
  const isInSight = isOpen && !document.hidden;
  useEffect(() => {
    if (isInSight && unread > 0) store?.dispatch({ type: 'read' });
  }, [isInSight, unread, store]);

  const news = unread > 0 && !isOpen ? fill(words.unread, { count: unread }) : '';
  const title = site.title ?? words.title;
  // A phone's keyboard covers the page without making it shorter.
  const visible = isModal && visualViewport?.scale === 1 ? visualViewport : undefined;
  return (
    <div lang={language}>
      <dialog
        ref={dialog}
        class="panel"
        aria-label={title}
        tabIndex={-1}
        style={visible && { top: `${visible.offsetTop}px`, height: `${visible.height}px` }}
        onKeyDown={(event) => event.key === 'Escape' && !event.isComposing && toggle(false)}
        onCancel={({ target }) => target === dialog.current && toggle(false)}
      >
        {isOpen && <Panel title={title} account={account} onClose={() => toggle(false)} />}
      </dialog>
      <button
        ref={launcher}
        type="button"
        class="launcher"
        hidden={isOpen}
        aria-label={words.open}
        aria-haspopup="dialog"
        onClick={() => toggle(true)}
      >
        <Icon name="chat" />
        {news && <span class="badge">{unread}</span>}
      </button>
      <span class="unseen" aria-live="polite">
        {news}
      </span>
    </div>
  );
}
