import type { Role } from '@recado/contracts';
import type { FunctionComponent } from 'preact';
import type { PageProps } from '../lib/route.ts';
import type { IconName } from '../parts/icon.tsx';
import { ApprovalsPage } from './approvals/page.tsx';
import { NewAppPage } from './apps/new-app.tsx';
import { AppsPage } from './apps/page.tsx';
import { AuditPage } from './audit.tsx';
import { ChatPage } from './chat/page.tsx';
import { DeadLettersPage } from './dead-letters.tsx';
import { InboxPage } from './inbox/page.tsx';
import { JobsPage } from './jobs.tsx';
import { KnowledgePage } from './knowledge/page.tsx';
import { MemoryPage } from './memory/page.tsx';
import { OutreachPage } from './outreach/page.tsx';
import { OverviewPage } from './overview/page.tsx';
import { ReplayPage } from './replay.tsx';
import { ReportsPage } from './reports/page.tsx';
import { SessionPage } from './session/page.tsx';
import { SessionsPage } from './sessions.tsx';
import { StaffPage } from './staff/page.tsx';
import { UnansweredPage } from './unanswered/page.tsx';

export interface PageEntry {
  path: string;
  /** The least role that is shown it. Its routes say the same to the server. */
  role: Role;
  View: FunctionComponent<PageProps>;
  /** Its entry in the navigation. */
  link?: [label: string, icon: IconName];
}

/** In the order of the navigation. A person lands on the first that their role has. */
export const PAGES: PageEntry[] = [
  { path: '', role: 'admin', View: OverviewPage, link: ['Overview', 'overview'] },
  { path: 'inbox', role: 'staff', View: InboxPage, link: ['Inbox', 'inbox'] },
  { path: 'unanswered', role: 'admin', View: UnansweredPage, link: ['Unanswered', 'unanswered'] },
  { path: 'chat', role: 'admin', View: ChatPage, link: ['Chat', 'chat'] },
  { path: 'sessions', role: 'manager', View: SessionsPage, link: ['Sessions', 'sessions'] },
  { path: 'sessions/timeline', role: 'manager', View: SessionPage },
  { path: 'approvals', role: 'staff', View: ApprovalsPage, link: ['Approvals', 'approvals'] },
  { path: 'reports', role: 'manager', View: ReportsPage, link: ['Reports', 'reports'] },
  { path: 'outreach', role: 'manager', View: OutreachPage, link: ['Outreach', 'outreach'] },
  { path: 'knowledge', role: 'manager', View: KnowledgePage, link: ['Knowledge', 'knowledge'] },
  { path: 'memory', role: 'manager', View: MemoryPage, link: ['Memory', 'memory'] },
  { path: 'apps', role: 'manager', View: AppsPage, link: ['Apps', 'apps'] },
  { path: 'apps/new', role: 'admin', View: NewAppPage },
  { path: 'jobs', role: 'admin', View: JobsPage, link: ['Jobs', 'jobs'] },
  { path: 'dead-letters', role: 'admin', View: DeadLettersPage, link: ['Dead letters', 'letter'] },
  { path: 'replay', role: 'admin', View: ReplayPage, link: ['Replay', 'replay'] },
  { path: 'staff', role: 'admin', View: StaffPage, link: ['Staff', 'staff'] },
  { path: 'audit', role: 'admin', View: AuditPage, link: ['Audit', 'audit'] },
];
