// What the pages read. The browser imports these types, and none of the code behind them.
import type { Answer } from '@recado/contracts';
import type { Operator } from '@recado/platform';
import type { Approvals } from './approvals.ts';
import type { FoundJobs } from './jobs.ts';
import type { Overview } from './overview.ts';
import type { Progress, TimelinePage } from './session.ts';

export type { Approvals, Decided, PendingApproval } from './approvals.ts';
export type { FoundJob } from './jobs.ts';
export type { Overview, Stage } from './overview.ts';
export type { Saying } from './sayings.ts';
export type { Progress, TimelinePage } from './session.ts';
export type { Step } from './steps.ts';
export type { Turn } from './timeline.ts';

/** By path. */
export interface Views {
  '/api/access': { needsKey: boolean };
  '/api/apps': string[];
  '/api/overview': Overview;
  '/api/sessions': Answer<'session.find'>;
  '/api/session': Progress;
  '/api/timeline': TimelinePage;
  '/api/waits': Answer<'waits.list'>;
  '/api/approvals': Approvals;
  '/api/approvals/count': { pending: number };
  '/api/jobs': FoundJobs;
  '/api/memory': Answer<'memory.explain'>;
  '/api/profile': Answer<'profile.read'>;
  '/v1/admin/dead-letters': Awaited<ReturnType<Operator['deadLetters']>>;
}
