import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { signOut, urlOf } from './lib/api.ts';
import { number } from './lib/format.ts';
import { useMe } from './lib/me.ts';
import { linkTo } from './lib/route.ts';
import { useView } from './lib/use-view.ts';
import type { PageEntry } from './pages/index.ts';
import { Brand } from './parts/brand.tsx';
import { Icon } from './parts/icon.tsx';
import { needsAttention, totalCount } from './parts/unanswered.tsx';

type Counts = Record<string, { count?: number; title: string; isBad?: boolean }>;

/** The counts in the navigation, by page, so that a problem is visible whichever page is open. */
function useCounts(): Counts {
  const approvals = useView('/api/approvals/count', {}, { everyMs: 2_000 });
  const inbox = useView('/api/inbox/count', {}, { everyMs: 2_000 });
  const overview = useView('/api/overview', {}, { everyMs: 3_000, isOff: useMe().role !== 'admin' });
  const { alerts, waiting, failed } = (overview.error ? undefined : overview.data) ?? {};
  // Those who wait for a person are counted at the inbox, and the Unanswered page opens without them.
  const unanswered = [...(waiting?.groups ?? []), ...(failed?.groups ?? [])].filter(
    (group) => group.lack !== 'handed_off' && needsAttention(group),
  );
  return {
    '': { count: alerts?.length, title: 'Problems', isBad: true },
    inbox: { count: inbox.error ? undefined : inbox.data?.waiting, title: 'Waiting for a person' },
    unanswered: { count: totalCount(unanswered), title: 'Sessions without a real answer', isBad: true },
    approvals: { count: approvals.error ? undefined : approvals.data?.pending, title: 'Pending' },
  };
}

interface Place {
  /** The path of the page that is shown. */
  page: string;
  /** Those that the person's role has. */
  pages: PageEntry[];
}

function Sections({ page, pages }: Place): VNode {
  const counts = useCounts();
  return (
    <>
      {pages.map(({ path, link }) => {
        if (!link) return null;
        const [label, icon] = link;
        const { count = 0, title, isBad } = counts[path] ?? {};
        return (
          <a key={path} href={linkTo(path)} aria-current={path === page.split('/')[0] ? 'page' : undefined}>
            <Icon name={icon} />
            {label}
            {count > 0 && (
              <span class={isBad ? 'count alarm' : 'count'} title={title}>
                {number(count)}
              </span>
            )}
          </a>
        );
      })}
    </>
  );
}

export function Shell({ page, pages, children }: Place & { children: ComponentChildren }): VNode {
  const me = useMe();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(page);
  // When the page changes, move the scroll position and the keyboard focus to its top, as a real navigation would.
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <div class="shell">
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <nav aria-label="Pages">
        <Brand />
        <Sections page={page} pages={pages} />
        {me.role === 'admin' && (
          <a href={urlOf('/queues')}>
            <Icon name="queues" />
            Queues
          </a>
        )}
        {me.id && (
          <p class="person">
            <bdi>{me.name}</bdi> <span class="muted small">{me.role}</span>
          </p>
        )}
        {me.canSignOut && (
          <button type="button" onClick={signOut}>
            <Icon name="leave" />
            Sign out
          </button>
        )}
      </nav>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
