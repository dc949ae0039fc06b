import { createHash } from 'node:crypto';

/** Words that the stand-in knows to mean the same, so that a test can find by vector what keywords cannot. */
const SYNONYMS: Record<string, string> = { refund: 'reembolso', sneakers: 'tênis' };

/** A bag of hashed words: texts are as similar as the words that they share. Like Gemini's, it is not unit length. */
export function embeddingOf(text: string, dimensions: number): number[] {
  const values = new Array<number>(dimensions).fill(0);
  const words = text
    .replace(/^.*?\| (text|query): /, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [''];
  for (const word of new Set(words)) {
    values[
      createHash('md5')
        .update(SYNONYMS[word] ?? word)
        .digest()
        .readUInt32BE() % dimensions
    ] = 3;
  }
  return values;
}
