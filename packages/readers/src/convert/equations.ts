// The parts of an equation, written on one line. Word's equations and MathML share these.

/** In brackets, unless it is one number, one word or already in brackets. */
const bracketed = (text: string): string =>
  /^(?:[\d.,]+|\p{L}+|.|\([^()]*\))$/u.test(text.trim()) ? text.trim() : `(${text.trim()})`;

export const fraction = (above: string, below: string): string => `${bracketed(above)}/${bracketed(below)}`;

export const withScripts = (base: string, lowered: string, raised: string): string =>
  `${base}${lowered && `_${bracketed(lowered)}`}${raised && `^${bracketed(raised)}`}`;

export const root = (radicand: string, degree: string): string =>
  degree ? `${bracketed(radicand)}^(1/${bracketed(degree)})` : `√${bracketed(radicand)}`;

export const matrix = (rows: string[][]): string => rows.map((cells) => cells.join(', ')).join('; ');

/** Joins neighbouring parts, with a space where two numbers would meet, as in `1 1/2`. */
export const inSequence = (parts: string[]): string =>
  parts.reduce(
    (all, part) => (/\d/.test(all.at(-1) ?? '') && /^\d/.test(part) ? `${all} ${part}` : all + part),
    '',
  );
