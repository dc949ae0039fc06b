import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { post } from '../lib/api.ts';
import { number } from '../lib/format.ts';
import { linkTo } from '../lib/route.ts';
import { useView } from '../lib/use-view.ts';
import { Icon, type IconName } from './icon.tsx';

const SECTIONS: { page: string; label: string; icon: IconName }[] = [
  { page: '', label: 'Overview', icon: 'overview' },
  { page: 'chat', label: 'Chat', icon: 'chat' },
  { page: 'sessions', label: 'Sessions', icon: 'sessions' },
  { page: 'approvals', label: 'Approvals', icon: 'approvals' },
  { page: 'memory', label: 'Memory', icon: 'memory' },
  { page: 'jobs', label: 'Jobs', icon: 'jobs' },
  { page: 'dead-letters', label: 'Dead letters', icon: 'letter' },
  { page: 'replay', label: 'Replay', icon: 'replay' },
];

export const Brand = (): VNode => (
  <span class="brand">
    <img src="/logo.svg" alt="" width={26} height={26} />
    Recado
  </span>
);

function PendingCount(): VNode | null {
  const { data, error } = useView('/api/approvals/count', {}, { everyMs: 2_000 });
  if (error || !data?.pending) return null;
  return (
    <span class="count" title="Pending">
      {number(data.pending)}
    </span>
  );
}

export function Shell({ page, children }: { page: string; children: ComponentChildren }): VNode {
  const access = useView('/api/access');
  const main = useRef<HTMLElement>(null);
  const shown = useRef(page);
  // As after following a link to another document, the keyboard goes on from the top of the new page.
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
        {SECTIONS.map((section) => (
          <a
            key={section.page}
            href={linkTo(section.page)}
            aria-current={section.page === page.split('/')[0] ? 'page' : undefined}
          >
            <Icon name={section.icon} />
            {section.label}
            {section.page === 'approvals' && <PendingCount />}
          </a>
        ))}
        <a href="/queues">
          <Icon name="queues" />
          Queues
        </a>
        {access.data?.needsKey && (
          <button type="button" onClick={() => post('/api/sign-out').finally(() => location.reload())}>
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
