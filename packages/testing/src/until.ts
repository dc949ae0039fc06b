import { setTimeout as sleep } from 'node:timers/promises';

/** The pause grows with the wait, since asking takes CPU time from the work that is waited for. */
const PAUSE_MS = { shortest: 40, longest: 200 };

/** Asks until the answer is truthy, and returns it. An error counts as "not yet". */
export async function until<T>(
  what: string,
  ask: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<NonNullable<T>> {
  const start = Date.now();
  let cause: unknown;
  while (Date.now() < start + timeoutMs) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    await sleep(Math.min(PAUSE_MS.shortest + (Date.now() - start) / 10, PAUSE_MS.longest));
  }
  throw new Error(`Gave up waiting until ${what}`, { cause });
}
