// Chatwoot reads a reply as CommonMark, which renumbers lists, takes the stars of a code for emphasis, and hides tags.
// The guards are code spans and zero-width spaces. A backslash would show in the inboxes that pass text on unread.
import { MASKED_MARK, mask, maskCodes, unmask } from '@recado/text/codes';
import { isLanguage } from '@recado/text/markdown';

const CODE = /(^ {0,3}```[^`\n]*\n[\s\S]*?(?:```|(?![\s\S]))|(?<!`)``[^`].{0,2000}?``|`[^`\n]+`)/m;
const NUMBERED = /^([ \t>*+-]*)(\d{1,9})(?=[.)](?:\s|$))/gm;
/** A link's address, or a word up to the marks that are meant as Markdown. */
const ADDRESS_OR_WORD = /(https?:\/\/[^\s*]+)|(?:\\[*_~]|[^\s*~[\]|])+/g;
const LINK = /\[([^[\]\n]{1,500})\]\((https?:[^\s()]+)( "[^"\n]*")?\)/g;
/** The start of a tag, or of a link's definition. */
const HIDDEN = /<(?=[a-z/!?])(?![a-z]+:|[^\s<>@]+@)|\](?=:)/gi;

/** A message that Chatwoot shows with every digit and code as written. Messaging inboxes may show only a link's address. */
export function keptAsWritten(markdown: string, { showsLabels }: { showsLabels: boolean }): string {
  const masked = maskCodes(markdown);
  const isRenumbered = [...masked.matchAll(NUMBERED)].some(([, , number], at) => number !== String(at + 1));
  const mayPair = (mark: string): boolean => markdown.split(new RegExp(`[${mark}]+`)).length > 2;
  const pairing = [...'*_~`'].filter(mayPair);

  const guard = (text: string): string =>
    text
      .replace(LINK, (link, label: string, url: string, title = '') =>
        title || (!showsLabels && /\d/.test(label)) ? `${label} (${url}${title})` : link,
      )
      .replace(ADDRESS_OR_WORD, (word, address) => (address ? word : guardWord(word, pairing)))
      .replace(NUMBERED, isRenumbered ? '$1\u200b$2' : '$&')
      .replace(HIDDEN, '$&\u200b');
  const parts = masked
    .split(CODE)
    .map((part, at) => (at % 2 === 1 ? withInfoShown(withBackticksShown(part)) : guard(part)));
  return unmask(parts.join(''));
}

function guardWord(word: string, pairing: string[]): string {
  const marks = unmask([...word].filter((character) => MASKED_MARK.test(character)).join(''));
  // One tilde is no mark in Chatwoot.
  const isAtRisk = pairing.some((mark) =>
    mark === '~' ? unmask(word).includes('~~') : marks.includes(mark),
  );
  if (!isAtRisk) return word;
  const [, code = '', punctuation] = /^(.+?)([.,;:!?]?)$/s.exec(word.replace(/\\(?=[*_~])/g, '')) ?? [];
  return (marks.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``) + punctuation;
}

/** A span whose code has backticks of its own needs two at each end. */
const withBackticksShown = (code: string): string =>
  code.replace(/^`([^`]+)`$/, (span, inner: string) =>
    inner.includes(mask('`')) ? `\`\` ${inner} \`\`` : span,
  );

/** What follows an opening fence is not shown, so anything but a language's name goes on a line of its own. */
const withInfoShown = (code: string): string =>
  code.replace(/^( {0,3}```)([^`\n]+)\n/, (line, fence, info) =>
    isLanguage(info) ? line : `${fence}\n${info}\n`,
  );
