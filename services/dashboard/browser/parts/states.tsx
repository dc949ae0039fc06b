import type { ComponentChildren, VNode } from 'preact';
import type { Action } from '../lib/use-action.ts';
import type { View } from '../lib/use-view.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'plain' | 'good' | 'busy' | 'warn' | 'bad';

interface Toned {
  tone?: Tone;
  children: ComponentChildren;
}

export const Badge = ({ tone = 'plain', children }: Toned): VNode => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const Notice = ({ tone = 'plain', children }: Toned): VNode => (
  <p class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
    {children}
  </p>
);

export function Outcome({ of: { error, report } }: { of: Action }): VNode | null {
  if (error) return <Notice tone="bad">{error}</Notice>;
  return report ? <Notice tone="good">{report}</Notice> : null;
}

interface EmptyProps {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}

export const Empty = ({ icon, title, children }: EmptyProps): VNode => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    <p>{children}</p>
  </div>
);

interface LoadedProps<Data> {
  view: View<Data>;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ view: { data, error }, children }: LoadedProps<Data>): VNode {
  const isStale = data !== undefined;
  return (
    <>
      {error && (
        <Notice tone="bad">
          {error} {isStale && 'What follows may be out of date.'}
        </Notice>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && <div class="loading" role="status" aria-label="Loading" />}
    </>
  );
}
