import { useRef, useState } from 'preact/hooks';

export interface Action {
  busy: boolean;
  error?: string;
  /** The message that the last run returned. */
  report?: string;
  /** Clears the last run's report and error. */
  clear(): void;
  /** If `work` gives a string, that is the report. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Tracks an action that the operator started, and its result. A second one is ignored while the first runs. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run' | 'clear'>>({ busy: false });
  const isRunning = useRef(false);
  async function run(work: Parameters<Action['run']>[0]): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    try {
      const result = await work();
      setState({ busy: false, report: typeof result === 'string' ? result : undefined });
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
    }
    isRunning.current = false;
  }
  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}
