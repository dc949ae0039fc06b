// Ids are stored in the collation "C", in which Postgres can ignore case only for ASCII.
import { fold } from '@recado/text';

const between = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index));

const ACCENTED = [...between(0xc0, 0x24f), ...between(0x1e00, 0x1eff)];
const LOOSE_ACCENTS = '[\\u0300-\\u036f]*';

const escaped = (letter: string): string => `\\U${letter.codePointAt(0)?.toString(16).padStart(8, '0')}`;

/** A regular expression of Postgres that finds this text, whatever the case and the accents of either. */
export function patternFor(text: string): string {
  const classes = [...text.normalize('NFC')].map((letter) => {
    const plain = fold(letter);
    const alike = [letter, plain, ...ACCENTED.filter((other) => fold(other) === plain)];
    const cased = alike.flatMap((one) => [one, one.toLowerCase(), one.toUpperCase()]);
    const letters = new Set(cased.filter((one) => [...one].length === 1));
    return `[${[...letters].map(escaped).join('')}]`;
  });
  return classes.join(LOOSE_ACCENTS);
}
