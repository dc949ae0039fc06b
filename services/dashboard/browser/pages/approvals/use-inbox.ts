import { useRef, useState } from 'preact/hooks';
import type { Approvals, PendingApproval } from '../../../src/views/index.ts';

export interface Entry {
  approval: PendingApproval;
  hasEnded: boolean;
}

/**
 * Every approval that the page has shown, in the order in which it first did. One that has ended keeps its place until
 * it is cleared: if the list closed up, a click could land on another's Approve.
 */
export function useInbox({ approvals, isFull }: Approvals): { entries: Entry[]; clearEnded(): void } {
  const shown = useRef(new Map<string, PendingApproval>()).current;
  const [, setClearings] = useState(0);
  for (const approval of approvals) shown.set(approval.id, approval);

  const listed = new Set(approvals.map(({ id }) => id));
  const isBeyondList = ({ expiresAt }: PendingApproval): boolean =>
    isFull && expiresAt >= (approvals.at(-1)?.expiresAt ?? '');
  const entries = [...shown.values()].map((approval) => ({
    approval,
    hasEnded: !listed.has(approval.id) && !isBeyondList(approval),
  }));

  function clearEnded(): void {
    for (const { approval, hasEnded } of entries) if (hasEnded) shown.delete(approval.id);
    setClearings((count) => count + 1);
  }
  return { entries, clearEnded };
}
