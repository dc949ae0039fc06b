// Superscripts and subscripts in plain text, where "19" and a raised "99" must not become 1999.

export type Script = 'superscript' | 'subscript';

/** Consecutive text on one baseline. */
export interface Piece {
  text: string;
  script?: Script;
}

const ORDINAL_ENDING = /^(st|nd|rd|th|er|re|ème|[eoaºª]s?)\s*$/i;

/** Each piece's text, with `^` before a superscript and `_` before a subscript, as in `$19^99` and `101_2`. */
export function markScripts(pieces: Piece[]): string[] {
  return pieces.map(({ text, script }, place) => {
    if (!script) return text;
    const previous = pieces[place - 1];
    const next = pieces[place + 1];
    const mark = previous?.script === script ? '' : markFor(script, text, previous?.text.at(-1) ?? ' ');
    const runsOn = !next?.script && /\d$/.test(text) && /^\d/.test(next?.text ?? '');
    return `${mark}${text}${runsOn ? ' ' : ''}`;
  });
}

/** `H2O`, `1st`, `R$19`, `[1]` and `®` read well without a mark. */
function markFor(script: Script, text: string, before: string): string {
  const followsDigit = /\d/.test(before);
  if (script === 'subscript') return followsDigit && /^[\p{L}\d]/u.test(text) ? '_' : '';
  if (/^[-−+]?\d/.test(text)) return '^';
  const isOrdinal = followsDigit && ORDINAL_ENDING.test(text);
  return /^\p{L}/u.test(text) && /\S/.test(before) && !isOrdinal ? '^' : '';
}
