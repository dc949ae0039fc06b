import type { VNode } from 'preact';
import type { SteadyList } from '../lib/use-steady-list.ts';

export const ClearEnded = ({ entries, clearEnded }: SteadyList<unknown>): VNode => (
  <button type="button" disabled={!entries.some(({ hasEnded }) => hasEnded)} onClick={clearEnded}>
    Clear the ended
  </button>
);
