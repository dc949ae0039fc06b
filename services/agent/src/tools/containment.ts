// Tools run in the worker's own process. This traces uncaught errors and a blocked event loop to the tool behind them.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Log } from '@recado/platform';

const TICK_MS = 500;
const BLOCKED_MS = 2_000;

interface Run {
  tool: string;
  log: Log;
  fail(error: unknown): void;
}

const current = new AsyncLocalStorage<Run>();
/** The calls that have run since the last tick, and whether each is still running. */
const recent = new Map<Run, boolean>();

/** Starts a tool synchronously. An error thrown in one of its timers or listeners becomes the call's error. */
export function contained(
  tool: string,
  log: Log,
  signal: AbortSignal,
  work: () => unknown,
): Promise<unknown> {
  const run: Run = { tool, log, fail() {} };
  if (recent.size === 0) tickFrom(performance.now());
  recent.set(run, true);
  return new Promise((resolve, reject) => {
    run.fail = reject;
    signal.addEventListener('abort', () => reject(signal.reason));
    Promise.resolve(current.run(run, work)).then(resolve, reject);
  }).finally(() => recent.set(run, false));
}

/** Passes an uncaught exception to the tool call that caused it. Returns false if no tool did. */
export function blameTool(error: unknown): boolean {
  const run = current.getStore();
  run?.log.error(
    { tool: run.tool },
    'a tool threw where nothing could catch it; a call that is still open gets the error',
  );
  run?.fail(error);
  return run !== undefined;
}

function tickFrom(then: number): void {
  setTimeout(() => {
    const now = performance.now();
    const runs = [...recent.keys()];
    const seconds = Math.round((now - then - TICK_MS) / 1000);
    if (now - then - TICK_MS >= BLOCKED_MS) {
      const tools = [...new Set(runs.map(({ tool }) => tool))];
      runs[0]?.log.warn(
        { tools, seconds },
        'the event loop was blocked while these tools ran, which delays every turn',
      );
    }
    for (const [run, isRunning] of recent) if (!isRunning) recent.delete(run);
    if (recent.size > 0) tickFrom(now);
  }, TICK_MS).unref();
}
