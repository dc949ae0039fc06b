// One light stemmer for Portuguese and Spanish, which inflect alike. Snowball's stemmers need the accents, so they
// would give "informação" and "informacao" different stems.

const SINGULARS: [plural: RegExp, singular: string][] = [
  [/(?<=..)[oa]es$/, 'ao'],
  [/(?<=..[aeo])is$/, 'l'],
  [/ns$/, 'm'],
  [/(?<=..[aeiou][lnrsz])es$/, ''],
  [/(?<=..[^s])s$/, ''],
];

/** Endings as they are after the plural is removed. The longest that leaves three letters is stripped. */
const ENDINGS = `amente mente amento imento amiento imiento acao icao acion icion
  ando endo indo iendo ado ada ido ida ar er ir
  amo emo imo aram eram iram aron ieron ava avam aba aban avamo abamo aste iste ia iam ian
  arei erei irei arao erao irao aremo eremo iremo aria eria iria asse esse isse
  ei ou eu iu io am em an en a e i o`;
const ENDING = new RegExp(`(?<=...)(?:${ENDINGS.split(/\s+/).join('|')})$`);

export function iberianStem(word: string): string {
  const rule = SINGULARS.find(([plural]) => plural.test(word));
  const singular = rule ? word.replace(...rule) : word;
  // Spelling follows the ending: "troquei" and "trocar", "paguei" and "pagar", "luz" and "luces".
  return singular
    .replace(ENDING, '')
    .replace(/(?:qu|z)$/, 'c')
    .replace(/gu$/, 'g');
}
