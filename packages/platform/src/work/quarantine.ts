// When a process dies, every task in it loses an attempt. A suspect is therefore tried while no other task runs.
import { setTimeout as sleep } from 'node:timers/promises';
import { RetryLater } from './settle.ts';

/** How long a suspect waits for the tasks that are running to end. */
const DRAIN_MS = 10_000;
const POLL_MS = 20;
const NEXT_TRY_MS = 200;

export class Quarantine {
  #running = 0;
  #suspect?: Promise<unknown>;

  /** Starts a task, once no suspect is being tried. */
  async among<T>(task: () => Promise<T>): Promise<T> {
    while (this.#suspect) await this.#suspect;
    this.#running++;
    try {
      return await task();
    } finally {
      this.#running--;
    }
  }

  /** Called from a task. A second suspect rests, since waiting here would cost it an attempt in the first one's crash. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    if (this.#suspect)
      return Promise.reject(new RetryLater('Another task is being tried alone', NEXT_TRY_MS));
    const tried = (async (): Promise<T> => {
      for (const deadline = Date.now() + DRAIN_MS; this.#running > 1 && Date.now() < deadline; )
        await sleep(POLL_MS);
      return work();
    })();
    this.#suspect = Promise.allSettled([tried]).then(() => {
      this.#suspect = undefined;
    });
    return tried;
  }
}
