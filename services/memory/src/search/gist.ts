// People paste a log or an e-mail, and ask about it before or after. What they ask matters more than what they pasted.
import { clean, cut, isQuestion, sentencesOf } from '@recado/text';

/** A query up to this long is all gist. */
const SHORT_CHARS = 500;
/** How much of each end of a query is read. */
const END_CHARS = 10_000;
const SENTENCE_CHARS = 200;
const QUESTIONS = 3;

const lastOf = (text: string, length: number): string => clean(text.slice(-length));

/** The gist is the last few questions, or else the last sentence and the first. The rest begins with those two. */
export function gistOf(query: string): { gist: string; rest: string } {
  if (query.length <= SHORT_CHARS) return { gist: query, rest: '' };
  const read = query.length > 2 * END_CHARS ? `${cut(query, END_CHARS)}\n${lastOf(query, END_CHARS)}` : query;
  const sentences = sentencesOf(read);
  const ends = [lastOf(sentences.at(-1) ?? '', SENTENCE_CHARS), cut(sentences[0] ?? '', SENTENCE_CHARS)].join(
    '\n',
  );
  const questions = sentences.filter(isQuestion).slice(-QUESTIONS).reverse();
  if (questions.length === 0) return { gist: ends, rest: read };
  const gist = questions.map((question) => lastOf(question, SENTENCE_CHARS)).join('\n');
  return { gist, rest: `${ends}\n${read}` };
}
