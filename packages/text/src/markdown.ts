// Reads a reply's Markdown for the channels and the widget, so that no digit or word of it is lost.
import type { Marked, Token, Tokens } from 'marked';
import { maskCodes } from './codes.ts';

/** The lexer's time grows faster than its input, most of all for marks and links that never close. */
interface LexerLimits {
  chars: number;
  marks: number;
}
const MAX_LINKS_IN_WORD = 20;

/** The marks of codes are masked in the tokens. Gives nothing for a text that is beyond the limits, or nested too deep. */
export function lex(marked: Marked, markdown: string, limits: LexerLimits): Token[] | undefined {
  const isTooMuch =
    markdown.length > limits.chars ||
    (markdown.match(/\*+|_+|~+/g)?.length ?? 0) > limits.marks ||
    markdown.split(/\s/).some((word) => word.split('](').length - 1 > MAX_LINKS_IN_WORD);
  try {
    return isTooMuch ? undefined : marked.lexer(maskCodes(markdown));
  } catch {
    return undefined;
  }
}

export const isLanguage = (info: string): boolean => /^[a-z+#-]{1,12}$/i.test(info);

/** What follows an opening fence is dropped only if it can be a language's name. */
export const codeIn = ({ lang, text }: Tokens.Code): string =>
  !lang || (text && isLanguage(lang)) ? text : `${lang}\n${text}`;

/** Such as `12.`. An item keeps the number that it was written with, which may be a room's or a seat's. */
export const numberOfItem = ({ raw }: Tokens.ListItem): string | undefined => /^\s*(\d+[.)])/.exec(raw)?.[1];

/** The lexer drops a row's cells beyond those of the header. */
export function hasExtraCells({ raw, header }: Tokens.Table): boolean {
  const countCells = (row: string): number => row.replace(/\\.|^\||\|$/g, '').split('|').length;
  return raw.split('\n').some((row) => countCells(row.trim()) > header.length);
}
