/** Shorter words are not corrected, since they are one edit away from too many others. */
const MIN_LETTERS = 5;
/** From this length a word may have two edits, or one in its first letter. */
const LONG_WORD = 9;
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзийклмнопрстуфхцчшщъыьэюя'];

/** An edit is a letter that is missing, extra, wrong, or swapped with the next. */
export function isTypoOf(typed: string, word: string): boolean {
  const longer = Math.max(typed.length, word.length);
  if (longer < MIN_LETTERS) return false;
  const sameStart = typed[0] === word[0] || (typed[0] === word[1] && typed[1] === word[0]);
  // "Leather" is not "weather".
  const edits = (longer >= LONG_WORD ? 2 : 1) - (sameStart ? 0 : 1);
  return isWithin(edits, typed, word);
}

function isWithin(edits: number, a: string, b: string): boolean {
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return a === b;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const after = (inA: number, inB: number): boolean =>
    isWithin(edits - 1, a.slice(same + inA), b.slice(same + inB));
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return after(1, 1) || after(1, 0) || after(0, 1) || (isSwap && after(2, 2));
}

/** The ways in which the intended word could begin, if the first `length` typed letters hold one edit. */
export function otherBeginningsOf(typed: string, length: number): string[] {
  const letters = [...(ALPHABETS.find((alphabet) => alphabet.includes(typed.charAt(0))) ?? '')];
  const corrected = Array.from({ length }, (_, at) => {
    const before = typed.slice(0, at);
    const letter = typed.charAt(at);
    const after = typed.slice(at + 1);
    const others = at === 0 && typed.length < LONG_WORD - 1 ? [] : letters;
    return [
      before + after,
      before + after.charAt(0) + letter + after.slice(1),
      ...others.flatMap((other) => [before + other + after, before + other + letter + after]),
    ];
  });
  const beginnings = new Set(corrected.flat().map((word) => word.slice(0, length)));
  beginnings.delete(typed.slice(0, length));
  return [...beginnings];
}
