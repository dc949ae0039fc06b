import { createHash } from 'node:crypto';

/** The values at unit length, or nothing if they are not a usable vector of this size. */
export function unitVector(values: unknown, dimensions: number): number[] | undefined {
  if (!Array.isArray(values) || values.length !== dimensions || !values.every(Number.isFinite))
    return undefined;
  const length = Math.sqrt(values.reduce((sum: number, value: number) => sum + value * value, 0));
  return length > 0 && Number.isFinite(length) ? values.map((value: number) => value / length) : undefined;
}

/**
 * Noise that depends only on the text, so that no row is ever empty or of the wrong size.
 * It means nothing, and is never ranked.
 */
export function fallbackVector(text: string, dimensions: number): number[] {
  const seed = createHash('sha256').update(text).digest();
  const blocks = Array.from({ length: Math.ceil(dimensions / seed.length) }, (_, block) =>
    createHash('sha256').update(seed).update(String(block)).digest(),
  );
  const values = [...Buffer.concat(blocks).subarray(0, dimensions)].map((byte) => byte - 127.5);
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}
