// Shows a session that has had no real answer, on the overview and on the Unanswered page.
import type { Lack } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { sum } from '../lib/format.ts';
import { linkTo } from '../lib/route.ts';
import { type Tone, userInWords } from '../lib/words.ts';
import { Badge } from './states.tsx';

export type Found = Views['/api/unanswered'];
export type UnansweredSession = Found['sessions'][number];

export const REASONS: Record<Lack, [label: string, tone: Tone]> = {
  waiting: ['Waiting', 'warn'],
  undelivered: ['Not delivered', 'bad'],
  failed: ['Failed', 'bad'],
  fallback: ['Fallback reply', 'bad'],
  handed_off: ['Waiting for a person', 'warn'],
  cancelled: ['Cancelled', 'warn'],
};

/** A shorter wait is normal, and is not highlighted. */
const LONG_WAIT_MS = 30_000;

export const needsAttention = ({ lack, since }: Pick<UnansweredSession, 'lack' | 'since'>): boolean =>
  lack !== 'waiting' || Date.now() - since > LONG_WAIT_MS;

export const totalCount = (groups: Found['groups']): number => sum(groups.map(({ count }) => count));

export const ReasonBadge = (session: UnansweredSession): VNode => (
  <Badge tone={needsAttention(session) ? REASONS[session.lack][1] : 'busy'}>{REASONS[session.lack][0]}</Badge>
);

export const Who = ({ app, user, session, lack }: UnansweredSession): VNode => (
  <p class="clipped">
    <a
      class="user-link"
      href={linkTo(lack === 'handed_off' ? 'inbox' : 'sessions/timeline', { app, user, session })}
    >
      <bdi>{userInWords(user)}</bdi>
    </a>{' '}
    <span class="muted small">
      {app} · <bdi>{session}</bdi>
    </span>
  </p>
);
