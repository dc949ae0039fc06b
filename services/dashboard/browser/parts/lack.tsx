// A session that lacks a real answer, as the overview and the list of them both show it.
import type { Lack } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { sum } from '../lib/format.ts';
import { linkTo } from '../lib/route.ts';
import { Badge, type Tone } from './states.tsx';

export type Found = Views['/api/unanswered'];
export type Lacking = Found['sessions'][number];

export const LACKS: Record<Lack, [label: string, tone: Tone]> = {
  waiting: ['Waiting', 'warn'],
  undelivered: ['Not delivered', 'bad'],
  failed: ['Failed', 'bad'],
  fallback: ['Fallback reply', 'bad'],
  handed_off: ['Left for a person', 'warn'],
  cancelled: ['Cancelled', 'warn'],
};

/** A turn that is quicker than this is not worth an operator's eye. */
const LONG_WAIT_MS = 30_000;

export const isWorrying = ({ lack, since }: Pick<Lacking, 'lack' | 'since'>): boolean =>
  lack !== 'waiting' || Date.now() - since > LONG_WAIT_MS;

export const countOf = (groups: Found['groups']): number => sum(groups.map(({ count }) => count));

export const LackBadge = (session: Lacking): VNode => (
  <Badge tone={isWorrying(session) ? LACKS[session.lack][1] : 'busy'}>{LACKS[session.lack][0]}</Badge>
);

export const Who = ({ app, user, session }: Lacking): VNode => (
  <p class="clipped">
    <a class="user-link" href={linkTo('sessions/timeline', { app, user, session })}>
      <bdi>{user}</bdi>
    </a>{' '}
    <span class="muted small">
      {app} · <bdi>{session}</bdi>
    </span>
  </p>
);
