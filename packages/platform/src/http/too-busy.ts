import { Refusal } from '@recado/contracts';

/** A 429, which leaves with `Retry-After`. */
export class TooBusy extends Refusal {
  constructor(
    detail: string,
    readonly retryAfterSeconds: number,
  ) {
    super('rate-limited', detail);
  }
}
