import { type Answer, type Ask, MAX_APPROVALS_LISTED, type SessionIds } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { spelledOut } from '@recado/text';
import { asJson } from './details.ts';
import { tryAsk } from './try-ask.ts';

/** The arguments are sent in full as text, since a browser that parsed them would round long integers. */
export type PendingApproval = Omit<Answer<'approvals.list'>[number], 'args'> & { args: string };

export const toPending = (approval: Answer<'approvals.list'>[number]): PendingApproval => ({
  ...approval,
  args: spelledOut(asJson(approval.args) ?? ''),
});

export interface Approvals {
  approvals: PendingApproval[];
  /** Whether the list reached ingest's limit, so that more may be pending. */
  isFull: boolean;
}

export async function readApprovals(bus: Bus, apps?: string[]): Promise<Approvals> {
  const pending = await bus.ask('approvals.list', { apps });
  return {
    approvals: pending.map(toPending),
    isFull: pending.length >= MAX_APPROVALS_LISTED,
  };
}

export interface Decided {
  ids: SessionIds;
  isRepeat: boolean;
  /** A person has the session, so the agent acts on the decision only at the hand-back. */
  isKept: boolean;
}

export async function decide(bus: Bus, decision: Ask<'approval.decide'>): Promise<Decided> {
  const { isRepeat, ...ids } = await bus.ask('approval.decide', decision);
  const standing = await tryAsk(bus, 'session.status', ids);
  return { ids, isRepeat, isKept: standing?.handedOff ?? false };
}
