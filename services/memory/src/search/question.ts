// What a query asks for: words, and perhaps an author and a time.
import { asksWhen, fold, keywordsOf, type Period, periodsIn, stemsOf, termsOf } from '@recado/text';
import { verbatimTerm } from '../index/keywords.ts';

export interface Word {
  text: string;
  /** A passage has the word if it has any of these. */
  terms: string[];
  isName: boolean;
}

export interface Question {
  text: string;
  /** The text without the authors' names. Its vector is then near what they said, not near what was said to them. */
  topic: string;
  words: Word[];
  /** The term of a passage that says just what the query says. */
  verbatim: string;
  authors: ReadonlySet<string>;
  periods: Period[];
  asksWhen: boolean;
  /** It names a time and no subject: "what did we talk about yesterday?" */
  asksWhatWasSaid: boolean;
}

const MAX_WORDS = 64;
const ROLES = ['user', 'model', 'assistant', 'agent', 'bot', 'system', 'tool'];
const TALKING =
  'talk say tell ask discuss chat conversation happen conversar falar disse perguntar hablar dije preguntar';

export function questionOf(text: string, scope: { app: string; authors: string[] }, now: Date): Question {
  const keywords = new Set(keywordsOf(text));
  const authors = scope.authors.filter((author) => keywords.has(nameOf(author, scope.app) ?? ''));
  const names = new Set(authors.flatMap(keywordsOf));
  const topic = text.replace(/(\p{L}+)(?:['’]s)?/gu, (whole, word) => (names.has(fold(word)) ? '' : whole));
  const words = [...keywords].map((word) => ({ text: word, terms: stemsOf(word), isName: names.has(word) }));
  const { periods, rest } = periodsIn(topic, now);

  return {
    text,
    topic: keywordsOf(topic).length > 0 ? topic : text,
    // Two forms of one word count once.
    words: [...new Map(words.map((word) => [word.terms[0], word])).values()].slice(0, MAX_WORDS),
    verbatim: verbatimTerm(text),
    authors: new Set(authors),
    periods,
    asksWhen: asksWhen(text),
    asksWhatWasSaid: periods.length > 0 && isOnlyOfTalking(rest),
  };
}

/** What people call an author: the first name. A role, the app or an id such as `order_agent` has none. */
function nameOf(author: string, app: string): string | undefined {
  if (fold(author) === fold(app) || /[_\d]/.test(author)) return undefined;
  const words = keywordsOf(author);
  return words.some((word) => ROLES.includes(word)) ? undefined : words[0];
}

function isOnlyOfTalking(text: string): boolean {
  const talking = termsOf(TALKING);
  return keywordsOf(text).every((word) => stemsOf(word).some((term) => talking.includes(term)));
}
