// What the pages read. The browser imports these types, and none of the code behind them.
import type { Answer, Person, Role } from '@recado/contracts';
import type { Operator } from '@recado/platform';
import type { Approvals } from './approvals.ts';
import type { Conversation, Inbox } from './inbox.ts';
import type { FoundJobs } from './jobs.ts';
import type { Overview } from './overview.ts';
import type { Prompt } from './prompt.ts';
import type { Comparison, NoReport } from './reports.ts';
import type { Progress, SessionList, TimelinePage, Upcoming } from './session.ts';
import type { Totals } from './totals.ts';
import type { UserCounts } from './user-counts.ts';

export type { Alert } from './alerts.ts';
export type { Approvals, Decided, PendingApproval } from './approvals.ts';
export type { Conversation, Inbox, InboxRow } from './inbox.ts';
export type { TurnInput, UpcomingInput } from './inputs.ts';
export type { FoundJob } from './jobs.ts';
export type { Overview, Stage } from './overview.ts';
export type { EndedProblem } from './past-problems.ts';
export type { Period, Preset } from './periods.ts';
export type { Comparison, NoReport } from './reports.ts';
export type { Progress, TimelinePage } from './session.ts';
export type { Span } from './spans.ts';
export type { Turn } from './timeline.ts';
export type { UserCounts } from './user-counts.ts';

/** Who is signed in. `roles` has theirs and every lesser one. */
export type Me = Person & { roles: Role[]; canSignOut: boolean };

/** Why a sign-in through OIDC led back to the sign-in page. */
export type SignInFailure = 'expired' | 'refused' | 'unverified' | 'not-on-staff' | 'unavailable';

/** The response type of each route. */
export interface Views {
  '/api/access': Me;
  /** `provider` is the host of OIDC_ISSUER. */
  '/api/sign-in': { provider?: string };
  '/api/staff': Answer<'staff.list'>;
  '/api/audit': Answer<'audit.find'>;
  '/api/apps': string[];
  '/api/stored-apps': Answer<'apps.find'> & { perPage: number };
  '/api/templates': Answer<'apps.templates'>;
  /** A manager is given only the templates that the app has used. */
  '/api/app': Answer<'apps.show'> & { templates: Answer<'apps.templates'> };
  '/api/app/turns': Answer<'apps.recentTurns'>;
  '/api/overview': Overview;
  '/api/totals': Totals;
  '/api/report': Comparison | NoReport;
  '/api/report/sessions': SessionList;
  '/api/unanswered': Answer<'unanswered.find'>;
  '/api/sessions': SessionList;
  '/api/session': Progress;
  '/api/timeline': TimelinePage;
  '/api/session/upcoming': Upcoming;
  '/api/session/spending': Answer<'messages.ofSession'>;
  '/api/session/deliveries': Answer<'messages.deliveries'>;
  '/api/prompt/text': Prompt;
  '/api/waits': Answer<'waits.list'>;
  '/api/approvals': Approvals;
  '/api/approvals/count': { pending: number };
  '/api/inbox': Inbox;
  '/api/inbox/count': { waiting: number };
  '/api/inbox/conversation': Conversation;
  '/api/inbox/lines': Answer<'inbox.lines'>;
  '/api/outreach': Answer<'outreach.list'>;
  '/api/outreach/recipients': Answer<'outreach.recipients'>;
  '/api/knowledge': Answer<'documents.find'> & { perPage: number };
  '/api/knowledge/document': Answer<'document.read'>;
  '/api/knowledge/search': Answer<'knowledge.search'>;
  '/api/knowledge/questions': Answer<'questions.list'> & { perPage: number };
  '/api/jobs': FoundJobs;
  '/api/memory': Answer<'memory.explain'>;
  '/api/profile': Answer<'profile.read'>;
  '/api/user/counts': UserCounts;
  '/v1/admin/dead-letters': Awaited<ReturnType<Operator['deadLetters']>>;
}
