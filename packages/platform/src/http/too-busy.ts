import { Problem } from '@recado/contracts';

/** A 429, which leaves with `Retry-After`. */
export class TooBusy extends Problem {
  constructor(
    detail: string,
    readonly retryAfterSeconds: number,
  ) {
    super('rate-limited', detail);
  }
}
