import type { SessionIds } from '@recado/contracts';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Inbox, InboxRow } from '../../../src/views/index.ts';
import { urlOf } from '../../lib/api.ts';
import { useMe } from '../../lib/me.ts';
import { contactName, linkToCase } from './names.tsx';

const CHOICE = 'recado-notifications';
const MAX_AT_ONCE = 3;

interface Notifications {
  isOn: boolean;
  refusal?: string;
  toggle(): void;
}

/**
 * Tells of a customer who starts to wait or writes again, unless a colleague has them or their conversation is in view.
 * It gives nothing where a page cannot notify: over plain HTTP, and on phones, which allow that only to a service worker.
 */
export function useNotifications(
  inbox: Inbox | undefined,
  open: SessionIds | undefined,
): Notifications | undefined {
  const me = useMe();
  const isPossible = isSecureContext && 'Notification' in window && !/Android/.test(navigator.userAgent);
  const [isOn, setOn] = useState(
    isPossible && Notification.permission === 'granted' && CHOICE in localStorage,
  );
  const [refusal, setRefusal] = useState<string>();
  const before = useRef<Inbox | undefined>(undefined);

  useEffect(() => {
    const known = before.current;
    before.current = inbox;
    if (!isOn || !inbox || !known) return;
    const isInView = (row: InboxRow): boolean =>
      Boolean(open && document.hasFocus() && linkToCase(open) === linkToCase(row));
    const rows = newsIn(inbox, known).filter(
      (row) => (row.assignee ?? me.name) === me.name && !isInView(row),
    );
    for (const row of rows.slice(0, MAX_AT_ONCE)) notify(row);
  }, [inbox]);

  async function toggle(): Promise<void> {
    const turnsOn = !isOn && (await Notification.requestPermission()) === 'granted';
    if (turnsOn) localStorage.setItem(CHOICE, 'on');
    else localStorage.removeItem(CHOICE);
    setOn(turnsOn);
    setRefusal(
      turnsOn || isOn
        ? undefined
        : 'Your browser blocks notifications from this site. Allow them in its settings.',
    );
  }
  return isPossible ? { isOn, refusal, toggle } : undefined;
}

function newsIn({ rows }: Inbox, known: Inbox): InboxRow[] {
  const earlier = new Map(known.rows.map((row) => [linkToCase(row), row]));
  return rows.filter((row) => {
    const { waitingSince, wrote } = earlier.get(linkToCase(row)) ?? {};
    return row.waitingSince && (!waitingSince || (wrote && row.wrote && row.wrote.seq > wrote.seq));
  });
}

/** It has none of the customer's words, since it may show on a locked screen. */
function notify(row: InboxRow): void {
  const link = linkToCase(row);
  const body = row.approval ? 'Needs an approval' : 'Is waiting for a reply';
  const notification = new Notification(contactName(row), { body, tag: link, icon: urlOf('/logo.svg') });
  notification.addEventListener('click', () => {
    focus();
    location.assign(link);
    notification.close();
  });
}
