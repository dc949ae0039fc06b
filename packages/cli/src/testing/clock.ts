/** A clock that ticks in real time, and can be moved forward. */
export class Clock {
  #origin = Date.now() - performance.now();

  readonly now = (): number => Math.floor(this.#origin + performance.now());

  moveOn(ms: number): void {
    this.#origin += ms;
  }

  /** Makes `Date` use this clock, for the services and the app's tools alike. Returns a function that undoes it. */
  install(): () => void {
    const before = globalThis.Date;
    const moved = new Proxy(before, {
      get: (target, key) => (key === 'now' ? this.now : Reflect.get(target, key)),
      construct: (target, args, kind) =>
        Reflect.construct(target, args.length > 0 ? args : [this.now()], kind === moved ? target : kind),
      apply: () => new before(this.now()).toString(),
    }) as DateConstructor;
    globalThis.Date = moved;
    return () => {
      if (globalThis.Date === moved) globalThis.Date = before;
    };
  }
}
