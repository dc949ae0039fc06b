import { hash } from 'node:crypto';

/** The values at unit length, or nothing if they are not a usable vector of this size. */
export function unitVector(values: unknown, dimensions: number): number[] | undefined {
  if (!Array.isArray(values) || values.length !== dimensions || !values.every(Number.isFinite))
    return undefined;
  const length = Math.sqrt(values.reduce((sum: number, value: number) => sum + value * value, 0));
  return length > 0 && Number.isFinite(length) ? values.map((value: number) => value / length) : undefined;
}

/**
 * Noise that depends only on the text, so that no row is ever empty or of the wrong size. It means nothing, and is
 * never ranked. Nearly all of it is zeros, which cost little to send and to store.
 */
export function fallbackVector(text: string, dimensions: number): number[] {
  const noise = [...hash('sha256', text, 'buffer').subarray(0, dimensions)].map((byte) => byte - 127.5);
  const length = Math.hypot(...noise);
  const values = new Array<number>(dimensions).fill(0);
  for (const [at, value] of noise.entries()) values[at] = value / length;
  return values;
}
