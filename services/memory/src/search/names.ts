// In a chat the authors are roles, such as `user`. A name in the query is theirs if the other side greets them by it.
import { greetingBy } from '../index/buckets.ts';
import type { Found } from './lookup.ts';
import type { Question } from './question.ts';
import { MINOR_WORD_WEIGHT } from './weights.ts';

const MIN_GREETINGS = 2;
/** An author who makes more than this share of the greetings by a name is not the one who has that name. */
const STRAY_SHARE = 0.2;

/** `found` is for the question's words, and `authors` are all of the scope's. */
export function withGreeted(question: Question, found: Found[], authors: string[]): Question {
  if (question.authors.size > 0) return question;
  const named = found.map(({ greetings }) => authorsNamed(greetings, authors));
  return {
    ...question,
    words: question.words.map((word, index) =>
      named[index]?.length ? { ...word, weight: Math.min(word.weight, MINOR_WORD_WEIGHT) } : word,
    ),
    authors: new Set(named.flatMap((some, index) => (question.words[index]?.weight === 1 ? some : []))),
  };
}

function authorsNamed(greetings: string[], authors: string[]): string[] {
  if (greetings.length < MIN_GREETINGS) return [];
  const greeted = authors.filter((author) => {
    const own = greetingBy(author);
    return greetings.filter((greeting) => greeting === own).length <= STRAY_SHARE * greetings.length;
  });
  return greeted.includes('user') ? ['user'] : greeted;
}
