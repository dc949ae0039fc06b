/** Tracks the highest input number that is cancelled in a session, and aborts once that includes this turn's input. */
export class Cancellation {
  upToSeq = 0;
  readonly #aborter = new AbortController();
  readonly signal: AbortSignal = this.#aborter.signal;

  constructor(private readonly seq: number) {}

  reach(upToSeq: number): void {
    this.upToSeq = Math.max(this.upToSeq, upToSeq);
    if (this.seq <= upToSeq) this.#aborter.abort(new Error('The turn was cancelled.'));
  }
}
