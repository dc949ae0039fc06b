import type { VNode } from 'preact';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { Empty, Loaded } from '../../parts/states.tsx';
import { OutreachCard } from './card.tsx';

export function OutreachPage(): VNode {
  const view = useView('/api/outreach', {}, { everyMs: 3_000 });
  return (
    <Page title="Outreach" about="The latest messages that the business started, and how far each has got.">
      <Loaded view={view}>
        {(outreaches) =>
          outreaches.length === 0 ? (
            <Empty icon="outreach" title="No outreach yet">
              Start one with <code>recado outreach</code> or the API, and follow it here.
            </Empty>
          ) : (
            outreaches.map((outreach) => (
              <OutreachCard key={`${outreach.app} ${outreach.id}`} {...outreach} onStopped={view.refresh} />
            ))
          )
        }
      </Loaded>
    </Page>
  );
}
