import { useEffect, useState } from 'preact/hooks';
import { changesBetween, merged } from './changes.ts';
import type { ShownVersion } from './difference.tsx';

interface State {
  /** The version that is being edited. */
  start: ShownVersion;
  template: string;
  settings: unknown;
  /** Changes when the settings change otherwise than by their fields, which must then be made anew. */
  resets: number;
}

export interface Draft extends State {
  isChanged: boolean;
  edit(change: Partial<Pick<State, 'template' | 'settings'>>): void;
  /** Starts again from this version. */
  discard(from: ShownVersion): void;
  /** Moves the changes onto the version that was saved meanwhile. */
  merge(): void;
}

const startingAt = (start: ShownVersion, resets: number): State => ({ ...start, start, resets });

/** Unsaved settings. While nothing is changed, they follow `latest`. They may hold secrets, so they stay in memory. */
export function useDraft(latest: ShownVersion): Draft {
  const [state, setState] = useState(startingAt(latest, 0));
  const { start, template, settings } = state;
  const isChanged = template !== start.template || changesBetween(start.settings, settings).length > 0;
  const discard = (from: ShownVersion): void => setState(({ resets }) => startingAt(from, resets + 1));
  if (!isChanged && latest.version !== start.version) discard(latest);

  useEffect(() => {
    if (!isChanged) return undefined;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [isChanged]);

  return {
    ...state,
    isChanged,
    edit: (change) => setState((old) => ({ ...old, ...change })),
    discard,
    merge: () =>
      setState({
        start: latest,
        template: template === start.template ? latest.template : template,
        settings: merged(start.settings, settings, latest.settings),
        resets: state.resets + 1,
      }),
  };
}
