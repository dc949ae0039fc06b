/** How far a session's inputs are known to be cancelled, for the turn of the input with this number. */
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
