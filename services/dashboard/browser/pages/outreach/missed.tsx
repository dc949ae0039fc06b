import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { number } from '../../lib/format.ts';
import { useView } from '../../lib/use-view.ts';
import { Loaded } from '../../parts/states.tsx';

export const MISSES = ['failed', 'expired', 'suppressed'] as const;

const LABELS = { failed: 'failed', expired: 'not sent in time', suppressed: 'not sent on purpose' };

interface Props {
  app: string;
  id: string;
  status: (typeof MISSES)[number];
  count: number;
}

/** Who was not reached, and why. Their names are read only when it is opened, which the audit trail records. */
export function Missed({ count, ...filter }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const view = useView('/api/outreach/recipients', filter, { isOff: !isOpen, version: count });
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class={filter.status}>
        {number(count)} {LABELS[filter.status]}
      </summary>
      <Loaded view={view}>
        {(recipients) => (
          <>
            <ol>
              {recipients.map(({ place, to, detail }) => (
                <li key={place} value={place}>
                  <bdi>{to ?? 'A user who was erased'}</bdi> <span class="muted">{detail}</span>
                </li>
              ))}
            </ol>
            {recipients.length < count && (
              <p class="muted small">These are the first {recipients.length}. The API lists them all.</p>
            )}
          </>
        )}
      </Loaded>
    </details>
  );
}
