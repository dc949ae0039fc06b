import { type FunctionComponent, render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { refusals } from './lib/api.ts';
import { type PageProps, useRoute } from './lib/route.ts';
import { ApprovalsPage } from './pages/approvals/page.tsx';
import { ChatPage } from './pages/chat/page.tsx';
import { DeadLettersPage } from './pages/dead-letters.tsx';
import { JobsPage } from './pages/jobs.tsx';
import { MemoryPage } from './pages/memory/page.tsx';
import { OverviewPage } from './pages/overview/page.tsx';
import { ReplayPage } from './pages/replay.tsx';
import { SessionPage } from './pages/session/page.tsx';
import { SessionsPage } from './pages/sessions.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { UnansweredPage } from './pages/unanswered.tsx';
import { Shell } from './parts/shell.tsx';

const PAGES = new Map<string, FunctionComponent<PageProps>>([
  ['unanswered', UnansweredPage],
  ['chat', ChatPage],
  ['sessions', SessionsPage],
  ['sessions/timeline', SessionPage],
  ['approvals', ApprovalsPage],
  ['memory', MemoryPage],
  ['jobs', JobsPage],
  ['dead-letters', DeadLettersPage],
  ['replay', ReplayPage],
]);

function Dashboard(): VNode {
  const { page, params } = useRoute();
  const [isRefused, setRefused] = useState(false);
  useEffect(() => refusals.addEventListener('refused', () => setRefused(true)), []);
  if (isRefused) return <SignIn />;

  const Shown = PAGES.get(page) ?? OverviewPage;
  return (
    <Shell page={page}>
      <Shown params={params} />
    </Shell>
  );
}

// Ignore the second click of a double click, since by then another button may be under the pointer.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

render(<Dashboard />, document.body);
