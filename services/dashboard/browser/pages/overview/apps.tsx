import type { VNode } from 'preact';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { PERIODS } from '../../lib/words.ts';
import { SpendingFigures } from '../../parts/spending.tsx';
import { Tabs } from '../../parts/tabs.tsx';

export function Apps({ since = 'hour' }: { since?: string }): VNode {
  const { data, error } = useView('/api/spending', { since }, { everyMs: since === 'hour' ? 5_000 : 60_000 });
  return (
    <section class="apps card" aria-label="Apps">
      <header class="row spread">
        <h2>Cost and feedback</h2>
        <Tabs label="Period" options={PERIODS} chosen={since} linkOf={(since) => linkTo('', { since })} />
      </header>
      {error && <p class="muted">Unknown. {error}</p>}
      {data?.length === 0 && !error && <p class="muted">No message came in this time.</p>}
      {(error ? [] : (data ?? [])).map(({ app, ...spending }) => (
        <section key={app} aria-label={app}>
          <h3>{app}</h3>
          <SpendingFigures {...spending} />
        </section>
      ))}
    </section>
  );
}
