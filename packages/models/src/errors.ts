/**
 * - `unavailable`: down, slow or cut off. The same request may work later.
 * - `rate_limited`: the same, after `retryAfterMs` if the provider said how long.
 * - `rejected`: something in this request is unacceptable. Another request may work.
 * - `denied`: the key or the model name is wrong. No request will work.
 */
export type ModelFault = 'unavailable' | 'rate_limited' | 'rejected' | 'denied';

export class ModelError extends Error {
  constructor(
    readonly fault: ModelFault,
    message: string,
    readonly httpStatus?: number,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function faultOf(httpStatus: number): ModelFault {
  if (httpStatus === 429) return 'rate_limited';
  if ([400, 413, 422].includes(httpStatus)) return 'rejected';
  if ([401, 402, 403, 404].includes(httpStatus)) return 'denied';
  return 'unavailable';
}
