// A code such as `*144*1#` or `2*3*4` is written with the characters that Markdown uses as marks. To keep them as text,
// they are masked while a reply is converted: each is swapped for a Unicode noncharacter, which no parser reads as a mark.

const PLAIN = '*_~`> ';
const MASKS = '\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5';

/** The masks of `*`, `_`, `~` and the backtick. */
export const MASKED_MARK = /[\ufdd0-\ufdd3]/;

export const mask = (text: string, which: RegExp = /[*_~`]/g): string =>
  text.replace(which, (character) => MASKS.charAt(PLAIN.indexOf(character)));

export const unmask = (text: string): string =>
  text.replace(/[\ufdd0-\ufdd5]/g, (character) => PLAIN.charAt(MASKS.indexOf(character)));

/** Brackets and bars end a word, since they belong to links and tables. So do scripts in which emphasis may touch the next word. */
const WORD = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{Nd}!-Z\\^-{}~]+/gu;
const ALPHANUMERIC = /[\p{L}\p{Nd}]/u;
const ESCAPE_OR_MARKS = /\\.|\*+|_+|~+/g;
const BACKTICKS_IN_WORD = /(?<=[a-z\d])`[a-z\d]+`(?=[a-z\d])/gi;
/** A code to dial, such as `*144*1#`, with the punctuation around it. */
const DIAL_CODE = /^([("'_~]*)([*#][^`]{0,60}#\**)([)"'_~.,;:!?]*)$/;

/** Masks the marks that belong to a code, and leaves those that are meant as Markdown. */
export const maskCodes = (markdown: string): string =>
  markdown.replace(WORD, maskWord).replace(/^>(?=[\d=])/gm, (sign) => mask(sign, />/));

/** Puts a backslash before each mark that belongs to a code, for a service that reads the Markdown itself. */
export const escapeCodes = (markdown: string): string =>
  unmask(maskCodes(markdown).replace(/[\ufdd0-\ufdd4]/g, '\\$&'));

function maskWord(word: string): string {
  if (!/[*_~`]/.test(word)) return word;
  const [, before, code, after] = DIAL_CODE.exec(word) ?? [];
  if (code && /\p{Nd}/u.test(code)) return before + maskDialCode(code) + after;

  const characters = word.split('');
  const first = characters.findIndex((character) => ALPHANUMERIC.test(character));
  const last = characters.findLastIndex((character) => ALPHANUMERIC.test(character));
  const isCode = /[\p{Nd}@]/u.test(word);
  const isIdentifier =
    /[a-z\d]_+[a-z\d]|^\W*__[a-z\d]+__/i.test(word) || (last - first >= 7 && /[a-z]\d|\d[a-z]/i.test(word));
  return word
    .replace(BACKTICKS_IN_WORD, (span) => mask(span))
    .replace(ESCAPE_OR_MARKS, (marks, at: number) => {
      const place = {
        before: word.slice(Math.max(0, at - 2), at),
        after: word.charAt(at + marks.length),
        isInsideCode: isCode && first < at && at < last,
        isIdentifier,
      };
      return !marks.startsWith('\\') && isText(marks, place) ? mask(marks) : marks;
    });
}

/** Two stars at either end may be bold. Any other star is dialled. */
function maskDialCode(code: string): string {
  const closing = code.endsWith('**') ? '**' : '';
  const opening = code.startsWith(closing || '***') ? '**' : '';
  const dialled = code.slice(opening.length, code.length - closing.length);
  return opening + dialled.replace(/\\.|\*/g, (star) => (star === '*' ? mask(star) : star)) + closing;
}

interface Place {
  /** The two characters before a run of marks, and the one after it. */
  before: string;
  after: string;
  /** Between the first and the last letter or digit of a word that has a digit or an `@`. */
  isInsideCode: boolean;
  /** In a word such as `_user_id`, `__init__` or a random token. */
  isIdentifier: boolean;
}

function isText(marks: string, { before, after, isInsideCode, isIdentifier }: Place): boolean {
  const joinsLetters = ALPHANUMERIC.test(before.slice(-1)) && ALPHANUMERIC.test(after);
  // Markdown keeps an underscore between letters, and a mask there would cut an e-mail address in two.
  if (marks.startsWith('_')) return !joinsLetters && (isInsideCode || isIdentifier);
  // One tilde is more often "about" than a deletion.
  if (marks.startsWith('~')) return joinsLetters || marks.length === 1;
  // As in `****1234`, `jo**@mail.example` and `***.456.789-**`.
  const hidesCharacters =
    marks.length > 3 ||
    after === '@' ||
    /[\d*]-$/.test(before) ||
    (marks.length === 3 && !before && /[.-]/.test(after));
  return (
    joinsLetters ||
    (isInsideCode && marks.length !== 2) ||
    (hidesCharacters && !(marks === '**' && ALPHANUMERIC.test(after)))
  );
}
