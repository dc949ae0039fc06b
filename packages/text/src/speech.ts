// What a text does in a conversation: whom it greets, and what it asks.
import { keywordsOf } from './terms.ts';

const GREETINGS = `[Hh]i|[Hh]ey|[Hh]ello|[Bb]ye|[Tt]hanks|[Tt]hank you|[Oo]i|[Oo]l[aá]|[Tt]chau|[Oo]brigad[oa]|[Hh]ola|[Gg]racias`;
const GREETED = new RegExp(String.raw`(?<![\p{L}"'“])(?:${GREETINGS}),? (\p{Lu}\p{Ll}+) ?[,.!?]`, 'gu');

/** Whom a text greets or thanks by name, folded: "Thanks, Ana!" A quoted greeting is not its own. */
export const greetedIn = (text: string): string[] =>
  [...text.matchAll(GREETED)].flatMap(([, name = '']) => keywordsOf(name));

/** A line is a sentence too. */
export const sentencesOf = (text: string): string[] =>
  text
    .split(/(?<=[.!?؟])\s|(?<=[。！？])|\n/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== '');

export const isQuestion = (sentence: string): boolean => /[?？؟]$/.test(sentence);

/** How much of a text is questions, in whole percent. */
export const askingOf = (text: string): number =>
  Math.ceil((100 * sentencesOf(text).filter(isQuestion).join('').length) / (text.length || 1));
