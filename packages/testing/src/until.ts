import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 40;

/** Asks until the answer is truthy, and returns it. An error counts as "not yet". */
export async function until<T>(
  what: string,
  ask: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    await sleep(POLL_MS);
  }
  throw new Error(`Gave up waiting until ${what}`, { cause });
}
