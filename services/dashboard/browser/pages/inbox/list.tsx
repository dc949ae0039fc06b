import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Inbox, InboxRow } from '../../../src/views/index.ts';
import { duration, number } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { useSteadyList } from '../../lib/use-steady-list.ts';
import { Empty, Loading } from '../../parts/states.tsx';
import { Avatar, channelName, contactName, linkToCase } from './names.tsx';
import { hasDraft } from './use-draft.ts';

const MINUTE_MS = 60_000;
const LONG_WAIT_MS = 5 * MINUTE_MS;
/** A finger does not hover, so the rows stay where they are for this long after it lifts. */
const AFTER_TOUCH_MS = 3_000;

interface Props {
  inbox?: Inbox;
  open?: SessionIds;
  mine?: string;
  onMore?(): void;
}

/** While the pointer is over the list, rows keep their places, and new ones go to its end. */
export function CaseList({ inbox: latest, open, mine, onMore }: Props): VNode {
  const list = useRef<HTMLDivElement>(null);
  // "Show more" asks for another list, and this one stays until that has come.
  const last = useRef(latest);
  last.current = latest ?? last.current;
  const inbox = last.current;
  const [isPointedAt, setPointedAt] = useState(false);
  const leaving = useRef(0);
  const { entries } = useSteadyList(inbox?.rows ?? [], (row) => linkToCase(row), undefined, isPointedAt);
  const showsApp = new Set(entries.map(({ item }) => item.app)).size > 1;
  const openKey = open && linkToCase(open);

  // On leaving a conversation, the keyboard goes on from its row.
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current]');
    return () => void (document.activeElement === document.body && row?.focus());
  }, [openKey]);

  // A row loses the focus when it is moved or removed.
  const focused = list.current?.querySelector<HTMLElement>('.case:focus');
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body)
      (focused.isConnected ? focused : list.current?.querySelector('a'))?.focus({ preventScroll: true });
  });

  function moveByArrow(event: KeyboardEvent): void {
    const row = (event.target as Element).closest('li');
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector('a')?.focus();
  }

  const unlisted = inbox ? inbox.listed - inbox.rows.length : 0;
  return (
    <div
      ref={list}
      class="case-list"
      onPointerEnter={() => {
        clearTimeout(leaving.current);
        setPointedAt(true);
      }}
      onPointerLeave={({ pointerType }) => {
        leaving.current = window.setTimeout(
          () => setPointedAt(false),
          pointerType === 'mouse' ? 0 : AFTER_TOUCH_MS,
        );
      }}
    >
      <ul onKeyDown={moveByArrow}>
        {entries.map(({ key, item, hasEnded }) => (
          <li key={key}>
            <a
              href={linkToCase(item, { mine })}
              class={hasEnded ? 'case ended' : 'case'}
              aria-current={key === openKey || undefined}
            >
              <Row row={item} hasEnded={hasEnded} showsApp={showsApp} />
            </a>
          </li>
        ))}
      </ul>
      {!inbox && <Loading />}
      {inbox && entries.length === 0 && (
        <Empty icon="done" title={mine ? 'You have no conversations' : 'All caught up'}>
          {mine
            ? 'Those that you take are listed here.'
            : 'Customers who need a person appear here by themselves.'}
        </Empty>
      )}
      {unlisted > 0 && (
        <p class="row spread muted">
          {number(unlisted)} more
          {onMore && (
            <button type="button" onClick={onMore}>
              Show more
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function Row({ row, hasEnded, showsApp }: { row: InboxRow; hasEnded: boolean; showsApp: boolean }): VNode {
  const { app, channel, reason, approval, assignee, wrote } = row;
  const me = useMe();
  const name = contactName(row);
  const about = [channelName(channel), showsApp && app, approval ? `Needs approval: ${approval}` : reason];
  return (
    <>
      <Avatar name={name} />
      <strong class="clipped">
        <bdi>{name}</bdi>
      </strong>
      {hasEnded ? <span class="wait">Done</span> : <Wait {...row} />}
      <span class="words clipped" dir="auto">
        {hasDraft(me, row) && <span class="busy">Draft · </span>}
        {wrote && (wrote.text || 'Sent a file')}
      </span>
      <span class="about small">
        <span class="clipped muted">{about.filter(Boolean).join(' · ')}</span>
        <span class="assignee clipped">{assignee === me.name ? 'You' : assignee}</span>
      </span>
    </>
  );
}

function Wait({ waitingSince, isUndelivered }: InboxRow): VNode {
  if (waitingSince === undefined)
    return isUndelivered ? <span class="wait bad">Not delivered</span> : <span class="wait">Answered</span>;
  const ms = Date.now() - waitingSince;
  return (
    <span class={ms < LONG_WAIT_MS ? 'wait warn' : 'wait bad'} title="Waiting">
      {ms < MINUTE_MS ? 'New' : duration(ms)}
    </span>
  );
}
