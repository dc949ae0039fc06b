/** Lets a loop sleep until it is notified. A notification that comes while the loop is busy is kept for its next wait. */
export class Wakeup {
  #isNotified = false;
  #wake?: () => void;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', this.notify, { once: true });
  }

  readonly notify = (): void => {
    this.#isNotified = true;
    this.#wake?.();
  };

  /** Returns when notified, when the signal aborts, or after `ms`. Returns false if only the time ran out. */
  async wait(ms: number): Promise<boolean> {
    if (!this.#isNotified && !this.signal.aborted) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, ms);
      });
      clearTimeout(timer);
    }
    const wasNotified = this.#isNotified;
    this.#isNotified = false;
    return wasNotified;
  }
}
