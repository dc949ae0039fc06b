import type { VNode } from 'preact';
import { ago, dateTime, duration } from '../lib/format.ts';

export const Ago = ({ at }: { at: number }): VNode => <time title={dateTime(at)}>{ago(at)}</time>;

export const Due = ({ verb, at }: { verb: string; at: number }): VNode => (
  <time class="muted small" dateTime={new Date(at).toISOString()}>
    {verb} {dateTime(at)}
    {at - Date.now() >= 1_000 && `, in ${duration(at - Date.now())}`}
  </time>
);
