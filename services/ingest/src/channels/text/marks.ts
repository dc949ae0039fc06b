// The markup that WhatsApp and Slack share. It has no escape: a pair of marks is kept as text only inside code.
import { isBlank } from '@recado/text';
import { mask, unmask } from '@recado/text/codes';
import { type Markup, pieces } from './markdown.ts';

const FENCE = '```';
const BACKTICK = mask('`');

/** Emphasis is left out around text that has the same mark, which would end it early. */
const emphasis =
  (mark: string) =>
  (inner: string): string =>
    inner.includes(mask(mark)) || inner.includes(mark) ? inner : mark + inner + mark;

/** Marks that are text stay masked until `splitMarked`. */
export const MARKS: Omit<Markup, 'link'> = {
  /** Puts a zero-width space between adjacent backticks, so that the text cannot open or close a code block. */
  escaped: (text) => mask(text.replace(/`(?=`)/g, '`\u200b')),
  strong: emphasis('*'),
  em: emphasis('_'),
  del: emphasis('~'),
  /** Its spaces are masked too, so that a long reply is not split there. */
  code: (inner) => `\`${mask(inner, / /g)}\``,
  block: (inner) => `${FENCE}\n${inner}\n${FENCE}`,
  quote: (inner) => inner.replace(/^/gm, '> '),
};

interface Client {
  maxChars: number;
  /** What no message may end in. */
  unfinished: RegExp;
  /** Its links, in which it reads no marks. */
  link: RegExp;
  /** Any other word that it would not show as written. */
  misreads?: RegExp;
}

/** Splits text that is written with `MARKS`. A block of code that is cut is closed, and opened again. */
export function splitMarked(text: string, client: Client): string[] {
  const guarded = text
    .split(FENCE)
    .map((part, at) => (at % 2 === 1 ? part : part.replace(/.+/g, (line) => guardLine(line, client))))
    .join(FENCE);
  let inCode = false;
  return pieces(guarded, client.maxChars - 2 * `${FENCE}\n`.length, client.unfinished).flatMap((piece) => {
    const opening = inCode ? `${FENCE}\n` : '';
    if (piece.split(FENCE).length % 2 === 0) inCode = !inCode;
    return isBlank(unmask(piece.replaceAll(FENCE, '')))
      ? []
      : unmask(opening + piece.trimEnd() + (inCode ? `\n${FENCE}` : ''));
  });
}

/** Sets as code each word whose marks the client could take for markup. */
function guardLine(line: string, { link, misreads }: Client): string {
  const plain = unmask(line);
  const lastClosing = new Map(
    [...plain.matchAll(/(?<=\S)[*_~](?![\p{L}\d])/gu)].map(({ 0: mark, index }) => [mark, index]),
  );
  const hasOtherMarks = /[*_~`]/.test(plain.replace('`', ''));
  const words = new RegExp(`\`[^\`]*\`|${link.source}|([^\\s*_~\`<]+)`, 'g');
  return line.replace(words, (whole, word: string | undefined, at: number) => {
    if (!word) return whole;
    if (word.includes(BACKTICK))
      return hasOtherMarks ? FENCE + word.replace(/^(?=\ufdd3)|(?<=\ufdd3)$/g, '\u200b') + FENCE : word;
    const closesLater = (mark: string): boolean => (lastClosing.get(mark) ?? -1) >= at + word.length;
    if (!opensMarkup(unmask(word), closesLater) && !misreads?.test(word)) return word;
    return word.replace(/^(.+?)([.,:!?]?)$/, '`$1`$2');
  });
}

function opensMarkup(word: string, closesLater: (mark: string) => boolean): boolean {
  return [...word.matchAll(/\*+|_+|~+/g)].some(({ 0: marks, index }) => {
    const mark = marks.charAt(0);
    const end = index + marks.length;
    const followsLetter = /[\p{L}\d]/u.test(word.charAt(index - 1));
    if (followsLetter && /[\p{L}\d]/u.test(word.charAt(end))) return false;
    // A run of three can open, hold one mark, and close. In a run of two after a letter, the second can open.
    if (marks.length > 2) return true;
    const mayOpen =
      end < word.length ? !followsLetter || marks.length === 2 : !followsLetter && marks.length === 2;
    return mayOpen && (word.includes(mark, end) || closesLater(mark));
  });
}
