import type { Report } from '@recado/contracts';
import type { VNode } from 'preact';
import { Badge } from '../../parts/states.tsx';
import { written } from './measures.ts';

/** From this share on, the status warns too. */
const WARN_AT = 0.8;

export function Budget({ monthly, month, spent }: NonNullable<Report['budget']>): VNode {
  const used = spent >= monthly ? 1 : spent / monthly;
  const name = new Date(month).toLocaleDateString('en', { month: 'long', timeZone: 'UTC' });
  return (
    <section class="card budget" aria-label="Budget">
      <div class="row">
        <h2>Budget for {name}</h2>
        {used === 1 && <Badge tone="bad">Spent: no model is called</Badge>}
        {used < 1 && used >= WARN_AT && <Badge tone="warn">Nearly spent</Badge>}
      </div>
      <div class="track" aria-hidden="true">
        <i
          class={used === 1 ? 'failed' : used >= WARN_AT ? 'pending' : 'first'}
          style={{ width: `${100 * used}%` }}
        />
      </div>
      <p>
        <strong>{written(spent, 'cost')}</strong> of {written(monthly, 'cost')}{' '}
        <span class="muted">by the whole app</span>
      </p>
    </section>
  );
}
