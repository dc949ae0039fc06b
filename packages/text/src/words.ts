// Splits text of any script into words, with no language given.

/** Longer runs of letters are keys or encoded bytes, which nobody types. */
const MAX_WORD_CHARS = 64;

const CJK = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`;
const SOUTHEAST_ASIAN = String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const SPACED = String.raw`(?:(?!${CJK}|${SOUTHEAST_ASIAN})[\p{L}\p{N}])(?:(?!${CJK}|${SOUTHEAST_ASIAN})[\p{L}\p{N}\p{M}])*`;
const RUN = new RegExp(
  [
    `(?<cjk>${CJK}+)`,
    `(?<southeastAsian>${SOUTHEAST_ASIAN}+)`,
    String.raw`(?<language>[a-z](?:\+\+|#))`,
    String.raw`${SPACED}(?:(?:-|(?<=\d)[./](?=\d))${SPACED})*`,
  ].join('|'),
  'gu',
);
const CONTRACTION = /\b[a-z]{2,6}n['’]t\b|(?<=[a-z])['’](?:s|d|m|ll|re|ve)\b/g;
/** Latin, Greek and Cyrillic accents, but not the breve of й; Hebrew and Arabic vowel points; soft hyphens. */
const IGNORED_MARKS = /(?!(?<=и)\u0306)[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u00ad/g;

/** The same text whatever its case, accents and width. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED_MARKS, '')
    .replaceAll('ß', 'ss')
    .replace(/[‐‑]/g, '-')
    .normalize('NFC');
}

/** Folded, and in order. Stop words are still among them. */
export function wordsOf(text: string): string[] {
  return [...fold(text).replace(CONTRACTION, ' ').matchAll(RUN)]
    .flatMap(({ 0: run, groups }) => {
      if (groups?.cjk) return piecesOfCjk(run);
      if (groups?.southeastAsian) return dictionaryWords(run);
      return groups?.language ? [run] : partsAndWhole(run);
    })
    .filter((word) => word.length <= MAX_WORD_CHARS);
}

/** Every pair of characters, which needs no dictionary. A Han character is also a word by itself. */
function piecesOfCjk(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.flatMap((character, at) => [
    ...(/\p{sc=Han}/u.test(character) ? [character] : []),
    ...(at + 1 < characters.length ? [character + characters[at + 1]] : []),
  ]);
}

let segmenter: Intl.Segmenter | undefined;

function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' });
  // Folding splits the vowel "am" in two, and the dictionaries know it only whole.
  const whole = run.replaceAll('\u0e4d\u0e32', '\u0e33').replaceAll('\u0ecd\u0eb2', '\u0eb3');
  return [...segmenter.segment(whole)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

/** So that AB-1234, AB1234 and AB 1234 find each other, as do wi-fi and wifi. But 3.5 is not 35. */
function partsAndWhole(run: string): string[] {
  const parts = /^([a-z]+)(\d+)$/.exec(run)?.slice(1) ?? run.split(/[-./]/);
  if (parts.length === 1) return parts;
  return [...parts, /^[\d./-]{3,5}$/.test(run) ? run : parts.join('')];
}
