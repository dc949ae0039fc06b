/** Lets a loop sleep until something rings, and miss no ring that came while it was busy. */
export class Wakeup {
  #isNotified = false;
  #wake?: () => void;

  constructor(readonly signal: AbortSignal) {
    signal.addEventListener('abort', this.notify, { once: true });
  }

  readonly notify = (): void => {
    this.#isNotified = true;
    this.#wake?.();
  };

  /** Returns at the next notify, when the signal aborts, or after the time. Says whether it has rung. */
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
