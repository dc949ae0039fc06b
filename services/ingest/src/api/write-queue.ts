// Keeps a crowd's writes out of the database's own queue. There, a request that its client has given up on would still
// run, ahead of the client's next try, and clients that time out and retry would soon get no answer in time at all.
import type { ServerResponse } from 'node:http';
import { Refusal, type UserIds, userKey } from '@recado/contracts';

/** Enough to fill the batches that commit at once. */
export const MOST_AT_ONCE = 128;
export const FEWEST_AT_ONCE = 8;
/** Each write that takes longer lowers the limit by one, and each other raises it. */
export const SLOW_MS = 1_000;
/** For this long after a client has given up, the newest go first, since their clients have the most time left. */
export const NEWEST_FIRST_MS = 10_000;

type Response = Pick<ServerResponse, 'closed' | 'once' | 'off'>;

/** A user's writes run one at a time and in order, so one who floods, or whose rows are locked, holds up nobody else. */
export class WriteQueue {
  readonly #writing = new Set<string>();
  /** By user, in order of arrival: a function that starts each waiting write. */
  readonly #waiting = new Map<string, Set<() => void>>();
  #limit = MOST_AT_ONCE;
  #gaveUpAt = Number.NEGATIVE_INFINITY;

  /** A write that has to wait does not run if its client leaves first. */
  async run<T>(response: Response, ids: UserIds, write: () => Promise<T>): Promise<T> {
    const user = userKey(ids);
    if (this.#writing.has(user) || this.#isFull) await this.#wait(user, response);
    else this.#writing.add(user);
    const startedAt = performance.now();
    try {
      return await write();
    } finally {
      const change = performance.now() - startedAt > SLOW_MS ? -1 : 1;
      this.#limit = Math.min(Math.max(this.#limit + change, FEWEST_AT_ONCE), MOST_AT_ONCE);
      this.#writing.delete(user);
      this.#startWaiting();
    }
  }

  #wait(user: string, response: Response): Promise<void> {
    return new Promise((resolve, reject) => {
      const starts = this.#waiting.get(user) ?? new Set();
      const leaveQueue = (): void => {
        response.off('close', giveUp);
        starts.delete(start);
        if (starts.size === 0) this.#waiting.delete(user);
      };
      const start = (): void => {
        leaveQueue();
        this.#writing.add(user);
        resolve();
      };
      const giveUp = (): void => {
        leaveQueue();
        this.#gaveUpAt = performance.now();
        reject(new Refusal('unavailable', 'The client has gone.'));
      };
      this.#waiting.set(user, starts.add(start));
      if (response.closed) giveUp();
      else response.once('close', giveUp);
    });
  }

  get #isFull(): boolean {
    return this.#writing.size >= this.#limit;
  }

  #startWaiting(): void {
    if (this.#isFull) return;
    const isNewestFirst = performance.now() - this.#gaveUpAt < NEWEST_FIRST_MS;
    for (const [user, [start]] of isNewestFirst ? [...this.#waiting].reverse() : this.#waiting) {
      if (this.#isFull) return;
      if (!this.#writing.has(user)) start?.();
    }
  }
}
