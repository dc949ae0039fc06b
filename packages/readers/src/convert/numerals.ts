// A list item's number, in the style of its list.

const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};
const MAX_SPELT = 3_999;
const LETTERS = 26;

/** `style` is `a`, `A`, `i` or `I`, as in HTML. Any other gives digits. */
export function numeral(number: number, style: string): string {
  if (!/^[ai]$/i.test(style) || number < 1 || number > MAX_SPELT) return String(number);
  const spelt = /a/i.test(style) ? letters(number) : roman(number);
  return /[AI]/.test(style) ? spelt.toUpperCase() : spelt;
}

const letters = (number: number): string =>
  number === 0
    ? ''
    : letters(Math.floor((number - 1) / LETTERS)) + (10 + ((number - 1) % LETTERS)).toString(36);

function roman(number: number): string {
  const largest = Object.entries(ROMAN).find(([, value]) => value <= number);
  return largest ? largest[0] + roman(number - largest[1]) : '';
}

/** After z, Word counts aa, bb, cc, where a browser counts aa, ab, ac. */
export function repeatedLetter(number: number, style: 'a' | 'A'): string {
  if (number < 1 || number > MAX_SPELT) return String(number);
  return numeral(1 + ((number - 1) % LETTERS), style).repeat(Math.ceil(number / LETTERS));
}
