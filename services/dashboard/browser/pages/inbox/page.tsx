import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { number } from '../../lib/format.ts';
import { linkTo, type PageProps } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Icon } from '../../parts/icon.tsx';
import { Empty, Notice } from '../../parts/states.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { Conversation } from './conversation.tsx';
import { CaseList } from './list.tsx';
import { linkToCase } from './names.tsx';
import { useNotifications } from './use-notifications.ts';

const ROWS_AT_ONCE = 100;
const MAX_ROWS = 1_000;

export function InboxPage({ params }: PageProps): VNode {
  const { app, user, session, mine } = params;
  const open = app && user && session ? { app, user, session } : undefined;
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const polling = { everyMs: 1_500, whileHidden: true };
  // Everyone's list is read under "Mine" too, since it is what tells of a new customer.
  const everyone = useView('/api/inbox', { limit: `${limit}` }, polling);
  const own = useView('/api/inbox', { limit: `${limit}`, mine }, { ...polling, isOff: !mine });
  const { data, error, refresh } = mine ? own : everyone;
  const notifications = useNotifications(everyone.data, open);

  const waiting = everyone.data?.waiting;
  useEffect(() => {
    document.title = `${waiting ? `(${number(waiting)}) ` : ''}Inbox · Recado`;
  }, [waiting]);

  return (
    <div class={open ? 'inbox has-open' : 'inbox'}>
      <section class="cases" aria-label="Conversations">
        <header>
          <div class="row spread">
            <h1>Inbox</h1>
            {notifications && (
              <button
                type="button"
                class="quiet"
                aria-pressed={notifications.isOn}
                onClick={notifications.toggle}
              >
                <Icon name="bell" />
                {notifications.isOn ? 'Notifications on' : 'Notify me'}
              </button>
            )}
          </div>
          <div class="row spread">
            <Tabs
              label="Whose conversations"
              options={[
                [undefined, 'All'],
                ['true', 'Mine'],
              ]}
              chosen={mine}
              linkOf={(value) => linkTo('inbox', { ...params, mine: value })}
            />
            <span class="muted" role="status">
              {waiting !== undefined && `${waiting ? number(waiting) : 'Nobody'} waiting`}
            </span>
          </div>
        </header>
        <CaseList
          key={mine}
          inbox={data}
          open={open}
          mine={mine}
          onMore={limit < MAX_ROWS ? () => setLimit(limit + ROWS_AT_ONCE) : undefined}
        />
        {error && <Notice tone="bad">{error} The list may be out of date. This page keeps trying.</Notice>}
        {notifications?.refusal && <Notice tone="warn">{notifications.refusal}</Notice>}
      </section>
      {open ? (
        <Conversation key={linkToCase(open)} ids={open} back={linkTo('inbox', { mine })} onChange={refresh} />
      ) : (
        <Empty icon="chat" title="Choose a conversation">
          Whoever has waited longest is at the top.
        </Empty>
      )}
    </div>
  );
}
