// One spelling for the many ways in which a number is written.

/** The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits, each followed by its nine others. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙]/g;

/** A number with one separator for thousands (or Indian lakhs), and optionally another for the fraction. */
const GROUPED = /^([1-9]\d{0,2}([.,'’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/;
const DECIMAL = /^(\d+)()[.,](\d+)$/;
const DIGIT_GROUPS = /(?<![\p{L}\d])\+?\d+(?:(?:[ .-]|\) ?| ?\(| - )\d+)*/gu;
/** The range of lengths of a phone, card or tax number. */
const JOINED = { minDigits: 7, maxDigits: 19, maxGroups: 7 };

/** In English, Portuguese and Spanish. Names with a second meaning are left out. */
const NAMES = `2|two|dois|duas 3|three|tres 4|four|quatro|cuatro 5|five|cinco 6|six|seis 7|seven|sete|siete
  8|eight|oito|ocho 9|nine|nove|nueve 10|ten|dez|diez 11|eleven|onze 12|twelve|doze 15|fifteen|quinze|quince
  20|twenty|vinte|veinte 30|thirty|trinta|treinta 40|forty|quarenta|cuarenta 50|fifty|cinquenta|cincuenta
  60|sixty|sessenta|sesenta 70|seventy|setenta 80|eighty|oitenta|ochenta 90|ninety|noventa 100|hundred|cem|cien
  1000|thousand|mil`;
const OTHER_SPELLINGS = new Map(
  NAMES.split(/\s+/).flatMap((entry) => {
    const [digits = '', ...names] = entry.split('|');
    return [[digits, names], ...names.map((name) => [name, [digits]])] as [string, string[]][];
  }),
);

/** "3" for "three", and the other way round. */
export const otherSpellingsOf = (word: string): string[] => OTHER_SPELLINGS.get(word) ?? [];

export function withAsciiDigits(text: string): string {
  return text.replace(OTHER_DIGIT, (digit) => {
    const code = digit.charCodeAt(0);
    return String(code - Number(ZEROS.findLast((zero) => zero <= code)));
  });
}

/** The search words for an amount: `1.299,90` and `1,299.9` both give `1299` and `1299.9`. Undefined if it is not one. */
export function parseAmount(run: string): string[] | undefined {
  const [, grouped, mark, fraction = ''] = GROUPED.exec(run) ?? DECIMAL.exec(run) ?? [];
  if (!grouped) return undefined;
  const whole = mark ? grouped.replaceAll(mark, '') : grouped;
  const significant = fraction.slice(0, 20).replace(/0+$/, '');
  if (!significant) return [whole];
  // "Sizes 41,42" may be two numbers.
  const second = run === `${whole},${fraction}` && whole.length === fraction.length ? [fraction] : [];
  return [whole, ...second, `${whole}.${significant}`];
}

/** Joins a number written in groups into one word, both whole and without what may be a country or an area code. */
export function joinedNumbersIn(text: string): string[] {
  return (text.match(DIGIT_GROUPS) ?? []).flatMap((written) => {
    if (/^\+\d{10,15}$/.test(written)) return [2, 3, 4].map((start) => written.slice(start));
    if (/^[1-9]\d{0,2}(?: \d{3})+(?:\.\d\d?)?$/.test(written)) return written.replace(/ |\..*/g, '');
    const groups = written.match(/\d+/g) ?? [];
    if (groups.length < 2 || groups.length > JOINED.maxGroups || parseAmount(written)) return [];
    // A number with no space or bracket is already indexed whole, so only its shorter forms are added.
    const first = /[ ()]/.test(written) ? 0 : 1;
    return [0, 1, 2]
      .filter((start) => start >= first && start < groups.length - 1)
      .map((start) => groups.slice(start).join(''))
      .filter(({ length }) => length >= JOINED.minDigits && length <= JOINED.maxDigits);
  });
}
