import { useState } from 'preact/hooks';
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

/** By app. They outlast a visit to another page. They may hold secrets, so they stay in memory. */
const unsaved = new Map<string, State>();
addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

export const dropDraft = (app: string): boolean => unsaved.delete(app);

/** An app's unsaved settings. While nothing is changed, they follow `latest`. */
export function useDraft(app: string, latest: ShownVersion): Draft {
  const [state, setState] = useState(unsaved.get(app) ?? startingAt(latest, 0));
  const { start, template, settings } = state;
  const isChanged = template !== start.template || changesBetween(start.settings, settings).length > 0;
  function discard(from: ShownVersion): void {
    // A save may end after the page was left, and then nothing renders.
    dropDraft(app);
    setState(({ resets }) => startingAt(from, resets + 1));
  }
  if (!isChanged && latest.version !== start.version) discard(latest);

  if (isChanged) unsaved.set(app, state);
  else dropDraft(app);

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
