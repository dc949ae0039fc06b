import type { VNode } from 'preact';
import { dateTime, duration } from '../lib/format.ts';

export const Due = ({ verb, at }: { verb: string; at: number }): VNode => (
  <time class="muted small" dateTime={new Date(at).toISOString()}>
    {verb} {dateTime(at)}
    {at - Date.now() >= 1_000 && `, in ${duration(at - Date.now())}`}
  </time>
);
