// Decides how many tasks a worker may start now. Tasks that wait for a model are nearly free, so it limits the starts:
// a window of tasks may be opening at once. As in TCP, the window grows while claims are quick, and shrinks when they
// are slow, which is when the event loop is behind or the database has become the queue.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const MIN_WINDOW = 2;
const MAX_WINDOW = 64;
/** A claim is slow if it takes this much longer than the quickest one did. */
const SLOW_MS = 30;
/** This share of the slots is kept for live work. */
const LIVE_SHARE = 1 / 16;
const MEMORY_POLL_MS = 100;

/** One task's place in a worker, from before its job is fetched. */
export interface Ticket {
  /** Ends the opening, with how long the claim took. */
  opened(claimMs: number): void;
  /** Frees the place. A second call does nothing. */
  close(): void;
}

export class Admission {
  readonly #changes = new EventEmitter();
  #window = MIN_WINDOW;
  #quickestMs = Number.POSITIVE_INFINITY;
  #opening = 0;
  #running = 0;

  constructor(
    private readonly slots: number,
    private readonly isShortOfMemory: () => boolean,
  ) {}

  /** How many more tasks may start. A worker with no task starts one however short of memory it is. */
  room(mayBeLive: boolean): number {
    const slots = this.slots - (mayBeLive ? 0 : Math.floor(this.slots * LIVE_SHARE));
    const room = Math.max(0, Math.min(slots - this.#running, Math.floor(this.#window) - this.#opening));
    return room > 0 && this.isShortOfMemory() ? Number(this.#running === 0) : room;
  }

  /** Resolves when the room may have changed. Memory is freed without notice, so it is polled. */
  async changed(): Promise<void> {
    const done = new AbortController();
    const { signal } = done;
    await Promise.race([once(this.#changes, 'change', { signal }), sleep(MEMORY_POLL_MS, 0, { signal })]);
    done.abort();
  }

  readonly notify = (): void => void this.#changes.emit('change');

  admit(): Ticket {
    let isOpening = true;
    let isRunning = true;
    this.#opening++;
    this.#running++;
    const endOpening = (): void => {
      if (isOpening) this.#opening--;
      isOpening = false;
      this.notify();
    };
    return {
      opened: (claimMs) => {
        this.#adapt(claimMs);
        endOpening();
      },
      close: () => {
        if (isRunning) this.#running--;
        isRunning = false;
        endOpening();
      },
    };
  }

  /** Counts a task as opening again while it waits for something that more tasks would only wait longer for. */
  async holdBack<T>(waiting: Promise<T>): Promise<T> {
    this.#opening++;
    try {
      return await waiting;
    } finally {
      this.#opening--;
      this.notify();
    }
  }

  /** A whole window of quick claims makes it a quarter larger, and one of slow claims a quarter smaller. */
  #adapt(claimMs: number): void {
    this.#quickestMs = Math.min(this.#quickestMs, claimMs);
    if (claimMs > this.#quickestMs + SLOW_MS) this.#window = Math.max(MIN_WINDOW, this.#window - 1 / 4);
    else this.#window = Math.min(MAX_WINDOW, this.#window + 1 / 4);
  }
}
