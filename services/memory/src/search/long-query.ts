// People paste a log or an e-mail, and ask about it before or after. What they ask matters more than what they pasted.
import { clean, cut, isQuestion, sentencesOf } from '@recado/text';

/** A query up to this long is not split. */
const SHORT_CHARS = 500;
/** How much of each end of a query is read. */
const END_CHARS = 10_000;
const QUESTIONS = 3;
/** How much of a sentence or a line counts. */
const PHRASE = { chars: 300, words: 24 };

const lastOf = (text: string, length: number): string => clean(text.slice(-length));
const startOf = (text: string): string =>
  cut(text, PHRASE.chars).split(/\s+/).slice(0, PHRASE.words).join(' ');
const endOf = (text: string): string =>
  lastOf(text, PHRASE.chars).split(/\s+/).slice(-PHRASE.words).join(' ');

/** `main` is the last few questions, or else the last line and the first. `rest` begins with the query's end. */
export function splitQuery(query: string): { main: string; rest: string } {
  if (query.length <= SHORT_CHARS) return { main: query, rest: '' };
  const read = query.length > 2 * END_CHARS ? `${cut(query, END_CHARS)}\n${lastOf(query, END_CHARS)}` : query;
  const questions = sentencesOf(read).filter(isQuestion).slice(-QUESTIONS).reverse();
  const lines = read.trim().split('\n');
  const main =
    questions.length > 0 ? questions.map(endOf) : [endOf(lines.at(-1) ?? ''), startOf(lines[0] ?? '')];
  return { main: main.join('\n'), rest: `${endOf(read.trim())}\n${read}` };
}
