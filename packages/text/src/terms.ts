// A passage is indexed under the stems of its own language, or of both if that is unclear. A query looks under
// both. So a wrong guess at the language can miss another form of a word, but never the word itself.
import { englishStem } from './stems/english.ts';
import { iberianStem } from './stems/iberian.ts';
import { snowballStemmer } from './stems/snowball.ts';
import { ENGLISH, IBERIAN, isStopWord } from './stop-words.ts';
import { splitWords, type Word } from './words.ts';

type Stemmer = (word: string) => string;

/** Iberian stems start with "~", so that the Iberian stem of "care" does not match the English "car". */
const markedIberianStem: Stemmer = (word) => `~${iberianStem(word)}`;
const BOTH = [englishStem, markedIberianStem];
const russianStem = snowballStemmer('russian');

/** A term without the mark of its language. */
export const stemIn = (term: string): string => (term.startsWith('~') ? term.slice(1) : term);

/** Every term that a word may be indexed under. */
export function stemsOf(word: string, stemmers: Stemmer[] = BOTH): string[] {
  if (/^[a-z]+$/.test(word)) return stemmers.map((stem) => stem(word));
  return [/^[а-я]+$/.test(word) ? russianStem(word) : word];
}

/** A stop word counts where it is written as a name: "the IT department", "ask Will". */
const keywordsAmong = (words: Word[]): string[] =>
  words.filter(({ text, looksLikeName }) => looksLikeName || !isStopWord(text)).map(({ text }) => text);

export const keywordsOf = (text: string): string[] => keywordsAmong(splitWords(text));

/** Every term that a text may be indexed under. */
export const termsOf = (text: string): string[] => keywordsOf(text).flatMap((word) => stemsOf(word));

interface Analysis {
  /** The number of keywords. */
  length: number;
  /** Each keyword once, with the terms to index it under. */
  keywords: { word: string; terms: string[]; frequency: number }[];
}

export function analyse(text: string): Analysis {
  const words = splitWords(text);
  const stemmers = stemmersFor(words.map((word) => word.text));
  const all = keywordsAmong(words);
  const frequencies = new Map<string, number>();
  for (const word of all) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  const keywords = [...frequencies].map(([word, frequency]) => ({
    word,
    terms: stemsOf(word, stemmers),
    frequency,
  }));
  return { length: all.length, keywords };
}

/** A language is clear when it has two stop words, and four times as many as the other. */
function stemmersFor(words: string[]): Stemmer[] {
  const english = words.filter((word) => ENGLISH.has(word)).length;
  const iberian = words.filter((word) => IBERIAN.has(word)).length;
  if (english >= Math.max(2, 4 * iberian)) return [englishStem];
  if (iberian >= Math.max(2, 4 * english)) return [markedIberianStem];
  return BOTH;
}
