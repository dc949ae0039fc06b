import { STOP_WORDS } from './stop-words.ts';

/** Longer runs of letters are keys or encoded bytes, which nobody types. */
const MAX_TERM_CHARS = 64;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');

/** The searchable terms of a text, in order. Indexing and querying both go through here. */
export function termsOf(text: string): string[] {
  const words = fold(text).match(WORD) ?? [];
  return words.filter((word) => word.length <= MAX_TERM_CHARS && !STOP_WORDS.has(word)).map(singular);
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

function singular(word: string): string {
  return word.length > 3 && /[^s]s$/.test(word) ? word.slice(0, -1) : word;
}
