import type { Comparison, ListedTurn } from '@recado/contracts';
import { useEffect, useRef } from 'preact/hooks';
import { get, post } from '../../lib/api.ts';
import { useCounter } from '../../lib/use-counter.ts';
import { faultsIn } from './schema.ts';

/** Each turn is paid for, so a click plays only this many. */
export const TURNS_PER_CLICK = 10;
const TURNS_LISTED = 100;
const AT_ONCE = 2;

export interface Run {
  tried: { template: string; settings: unknown };
  /** Newest first. Missing while they are looked for. */
  turns?: ListedTurn[];
  /** By the turn's place in `turns`. */
  results: Comparison[];
  /** How many results there will be when it ends. */
  goal: number;
  workers: number;
  isStopped: boolean;
  error?: string;
}

export interface Trying {
  run?: Run;
  isRunning: boolean;
  /** The run's error, if it is about the settings. */
  refusal?: string;
  start(tried: Run['tried']): void;
  playMore(): void;
  /** The turns that are being played still end, since they are paid for. */
  stop(): void;
  clear(): void;
}

/** Plays an app's latest turns against settings that are not saved, one request for each. */
export function useTry(app: string): Trying {
  const current = useRef<Run | undefined>(undefined);
  const [, redraw] = useCounter();

  function stop(): void {
    if (current.current) current.current.isStopped = true;
    redraw();
  }
  useEffect(() => stop, []);

  async function asWorker(run: Run, work: () => Promise<unknown>): Promise<void> {
    run.workers++;
    redraw();
    await work().catch(({ message }: Error) => Object.assign(run, { error: message, isStopped: true }));
    run.workers--;
    redraw();
  }

  async function playSome(run: Run): Promise<void> {
    const due = [...(run.turns ?? []).entries()].filter(([at]) => !run.results[at]).slice(0, TURNS_PER_CLICK);
    run.goal = run.results.filter(Boolean).length + due.length;
    const queue = due.values();
    async function work(): Promise<void> {
      for (const [at, { userId, sessionId, eventId }] of queue) {
        if (run.isStopped) return;
        run.results[at] = await post('/api/app/try', { app, ...run.tried, userId, sessionId, eventId });
        redraw();
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, () => asWorker(run, work)));
  }

  const run = current.current;
  return {
    run,
    isRunning: Boolean(run?.workers),
    refusal: faultsIn(run?.error).size > 0 ? run?.error : undefined,
    start(tried) {
      const run: Run = { tried, results: [], goal: 0, workers: 0, isStopped: false };
      current.current = run;
      asWorker(run, async () => {
        run.turns = (await get('/api/app/turns', { app, limit: `${TURNS_LISTED}` })).turns;
        await playSome(run);
      });
    },
    playMore: () => run && playSome(Object.assign(run, { isStopped: false, error: undefined })),
    stop,
    clear() {
      stop();
      current.current = undefined;
    },
  };
}
