/** Runs the work of each key one at a time, in the order in which it was given. A failure holds back nothing. */
export class InOrder {
  readonly #last = new Map<string, Promise<unknown>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const running = Promise.resolve(this.#last.get(key)).then(work);
    const forget = (): unknown => this.#last.get(key) === ended && this.#last.delete(key);
    const ended: Promise<unknown> = running.then(forget, forget);
    this.#last.set(key, ended);
    return running;
  }

  /** Resolves once no work is left. */
  async ended(): Promise<void> {
    while (this.#last.size > 0) await Promise.all(this.#last.values());
  }
}
