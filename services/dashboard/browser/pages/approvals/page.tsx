import type { VNode } from 'preact';
import type { Approvals } from '../../../src/views/index.ts';
import { number } from '../../lib/format.ts';
import type { PageProps } from '../../lib/route.ts';
import { useSteadyList } from '../../lib/use-steady-list.ts';
import { useView } from '../../lib/use-view.ts';
import { ClearEnded } from '../../parts/clear-ended.tsx';
import { Page } from '../../parts/page.tsx';
import { Empty, Loaded, Notice } from '../../parts/states.tsx';
import { ApprovalCard } from './card.tsx';

export function ApprovalsPage({ params: { id } }: PageProps): VNode {
  const view = useView('/api/approvals', {}, { everyMs: 3_000 });
  return (
    <Page title="Approvals" about="Calls that run only after a yes, with exactly the arguments shown here.">
      <Loaded view={view}>{(list) => <Inbox list={list} sought={id} onDecided={view.refresh} />}</Loaded>
    </Page>
  );
}

interface Props {
  list: Approvals;
  /** The id of the approval that a link led to. */
  sought?: string;
  onDecided(): void;
}

function Inbox({ list, sought, onDecided }: Props): VNode {
  const lastListed = list.approvals.at(-1)?.expiresAt ?? '';
  const inbox = useSteadyList(
    list.approvals,
    ({ id }) => id,
    ({ expiresAt }) => list.isFull && expiresAt >= lastListed,
  );
  const { entries } = inbox;

  return (
    <>
      <div class="row end">
        <ClearEnded {...inbox} />
      </div>
      {list.isFull && (
        <Notice tone="warn">
          The list is full: it holds the {number(list.approvals.length)} that expire first. Any others appear
          as these end.
        </Notice>
      )}
      {entries.map(({ key, item, hasEnded }) => (
        <ApprovalCard
          key={key}
          approval={item}
          hasEnded={hasEnded}
          isSought={key === sought}
          onDecided={onDecided}
        />
      ))}
      {entries.length === 0 && (
        <Empty icon="approvals" title="No approval is pending">
          A call of a tool with <code>needsApproval</code> waits here until it is decided or expires.
        </Empty>
      )}
    </>
  );
}
