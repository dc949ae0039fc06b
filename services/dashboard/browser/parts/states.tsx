import type { ComponentChildren, VNode } from 'preact';
import type { Action } from '../lib/use-action.ts';
import type { View } from '../lib/use-view.ts';
import type { Tone } from '../lib/words.ts';
import { Icon, type IconName } from './icon.tsx';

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

/** Floats over the page, so that it moves no row from under the pointer. */
export const FloatingOutcome = ({ of }: { of: Action }): VNode => (
  <div class="floating">
    <Outcome of={of} />
  </div>
);

export const SearchMode = ({ mode }: { mode: 'hybrid' | 'keyword' }): VNode =>
  mode === 'hybrid' ? (
    <Badge tone="good">Keywords and vectors</Badge>
  ) : (
    <Badge tone="warn">Keywords only</Badge>
  );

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

export const Loading = (): VNode => <div class="loading" role="status" aria-label="Loading" />;

interface LoadedProps<Data> {
  view: View<Data>;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ view: { data, error }, children }: LoadedProps<Data>): VNode {
  return (
    <>
      {error && (
        <Notice tone="bad">
          {error} {data !== undefined && 'What follows may be out of date.'}
        </Notice>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && <Loading />}
    </>
  );
}
