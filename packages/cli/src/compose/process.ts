import { DEFAULT_TIMING, type Log, Stack } from '@recado/platform';

/** How long a process gets to close after it has released its tasks, so that an unreachable server cannot delay the exit. */
const CLOSE_MS = 2_000;

interface Lifetime {
  stack: Stack;
  /** Stops all that was started, and exits. */
  shutDown(): Promise<never>;
}

/** Ties a stack to the life of this process: SIGTERM and SIGINT stop it in order. */
export function processLifetime(log: Log): Lifetime {
  const stack = new Stack();
  let stopping: Promise<never> | undefined;

  async function stop(): Promise<never> {
    setTimeout(() => process.exit(0), DEFAULT_TIMING.drainMs + CLOSE_MS);
    await stack.stop().catch((err: unknown) => log.warn({ err }, 'something did not stop cleanly'));
    process.exit(0);
  }
  const shutDown = (): Promise<never> => {
    stopping ??= stop();
    return stopping;
  };

  process.on('SIGTERM', shutDown).on('SIGINT', shutDown);
  // A promise that a tool forgot to await must not take down the turns of everyone else.
  process.on('unhandledRejection', (err) =>
    log.error({ err }, 'a promise failed and nothing was waiting for it'),
  );
  return { stack, shutDown };
}

/** Makes an uncaught exception from a tool's timer or listener fail only that tool's call, and not the process. */
export async function containTools(log: Log): Promise<void> {
  const { blameTool } = await import('@recado/agent');
  process.on('uncaughtException', (err) => {
    if (blameTool(err)) return;
    log.fatal({ err }, 'an exception was not caught');
    process.exit(1);
  });
}
