/** Recado refused the request, or could not be reached, in which case there is no status. */
export class RecadoError extends Error {
  override readonly name = 'RecadoError';

  constructor(
    message: string,
    readonly status?: number,
    /** The kind of refusal, such as `unknown-app`. */
    readonly code?: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}
