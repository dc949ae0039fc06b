import { useEffect, useState } from 'preact/hooks';
import type { Views } from '../../src/views/index.ts';
import { get } from './api.ts';
import { type Params, queryString } from './route.ts';
import { useCounter } from './use-counter.ts';

export interface View<Data> {
  /** The last answer, which is kept while a later request fails. */
  data?: Data;
  error?: string;
  refresh(): void;
}

interface Options {
  /** Asks again this long after each answer, while the page is visible. */
  everyMs?: number;
  /** Goes on asking while the page is hidden. */
  whileHidden?: boolean;
  /** Asks again when this changes. */
  version?: unknown;
  /** Asks nothing, as when the person's role does not have the route. */
  isOff?: boolean;
}

const RETRY_MS = 3_000;

export function useView<Path extends keyof Views>(
  path: Path,
  params: Params = {},
  { everyMs, version, isOff, whileHidden }: Options = {},
): View<Views[Path]> {
  const url = path + queryString(params);
  const [state, setState] = useState<{ url: string; data?: Views[Path]; error?: string }>({ url });
  const [refreshes, refresh] = useCounter();

  useEffect(() => {
    if (isOff) return undefined;
    let timer: number | undefined;
    let wanted = true;
    const askIn = (ms: number): void => {
      timer = window.setTimeout(() => (document.hidden && !whileHidden ? askIn(ms) : ask()), ms);
    };
    async function ask(): Promise<void> {
      const answer = await get(path, params).then(
        (data) => ({ data, error: undefined }),
        ({ message }: Error) => ({ error: message }),
      );
      if (!wanted) return;
      setState((old) => ({ ...(old.url === url && old), ...answer, url }));
      const pauseMs = answer.error ? RETRY_MS : everyMs;
      if (pauseMs) askIn(pauseMs);
    }
    ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [url, everyMs, version, isOff, refreshes]);

  return { ...(state.url === url && state), refresh };
}
