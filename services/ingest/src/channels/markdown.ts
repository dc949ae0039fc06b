// A model writes Markdown, and each channel reads a markup of its own.
import { cut, isBlank } from '@recado/text';
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';

const MAX_LINK_CHARS = 1_500;
/** The lexer's time grows faster than its input. A longer reply is sent as it was written. */
const MAX_MARKDOWN_CHARS = 50_000;
/** A longer cell sticks out, so that it does not widen every row. */
const MAX_COLUMN_CHARS = 40;
const FENCE = '```';

/** `escaped` and `link` are given plain text. The others are given markup. */
export interface Markup
  extends Record<'strong' | 'em' | 'del' | 'code' | 'block' | 'quote', (inner: string) => string> {
  escaped(text: string): string;
  /** To the web or to mail. */
  link(href: string, label?: string): string;
}

/** The marks that Slack and WhatsApp share. */
export const MARKS: Omit<Markup, 'link'> = {
  /** Puts a zero-width space between adjacent backticks, so that the text cannot open or close a code block. */
  escaped: (text) => text.replace(/`(?=`)/g, '`\u200b'),
  strong: (inner) => `*${inner}*`,
  em: (inner) => `_${inner}_`,
  del: (inner) => `~${inner}~`,
  code: (inner) => `\`${inner}\``,
  block: (inner) => `${FENCE}\n${inner}\n${FENCE}`,
  quote: (inner) => inner.replace(/^/gm, '> '),
};

export const withEntities = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** What looks like HTML is text. */
const marked = new Marked({ tokenizer: { html: () => undefined, tag: () => undefined } });

export function inMarkup(markdown: string, markup: Markup): string {
  if (markdown.length > MAX_MARKDOWN_CHARS) return markup.escaped(markdown);
  try {
    return blocks(marked.lexer(markdown), markup, '\n\n');
  } catch {
    // Nested too deep for the lexer.
    return markup.escaped(markdown);
  }
}

const blocks = (tokens: Token[], markup: Markup, between: string): string =>
  tokens
    .map((token) => render(token, markup))
    .filter(Boolean)
    .join(between);

/** Emphasis that starts inside a word, as in `2*3*4`, is left as it was written. */
const inline = (tokens: Token[], markup: Markup): string =>
  tokens
    .map((token, at) =>
      token.type === 'em' && /\w$/.test(tokens[at - 1]?.raw ?? '')
        ? markup.escaped(token.raw)
        : render(token, markup),
    )
    .join('');

function render(anyToken: Token, markup: Markup): string {
  const token = anyToken as MarkedToken;
  const { escaped } = markup;
  const block = (code: string): string => markup.block(escaped(code.trimEnd()));
  switch (token.type) {
    case 'space':
      return '';
    case 'paragraph':
      return inline(token.tokens, markup);
    case 'heading': {
      const words = token.tokens.flatMap((inner) => (inner.type === 'strong' && inner.tokens) || inner);
      return markup.strong(inline(words, markup));
    }
    case 'strong':
    case 'em':
      return markup[token.type](inline(token.tokens, markup));
    case 'del':
      // One tilde is more often "about" than a deletion.
      return token.raw.startsWith('~~') ? markup.del(inline(token.tokens, markup)) : escaped(token.raw);
    case 'codespan':
      return token.text.includes('`') ? escaped(token.raw) : markup.code(escaped(token.text));
    case 'code':
      // What follows the opening fence is dropped only if it is a language's name.
      return block(/^[\w+#.-]*$/.test(token.lang ?? '') ? token.text : `${token.lang}\n${token.text}`);
    case 'table':
      return block(grid(token));
    case 'blockquote':
      return markup.quote(blocks(token.tokens, markup, '\n'));
    case 'list':
      return token.items.map((item, index) => listItem(token, item, index, markup)).join('\n');
    case 'link':
    case 'image':
      return link(token, markup);
    case 'br':
      return '\n';
    case 'escape':
      return escaped(token.text);
    case 'text':
      return token.tokens ? inline(token.tokens, markup) : escaped(token.text);
    default:
      return escaped(token.raw);
  }
}

function listItem(
  { ordered, start }: Tokens.List,
  item: Tokens.ListItem,
  index: number,
  markup: Markup,
): string {
  const bullet = ordered ? `${Number(start) + index}.` : '•';
  const box = item.task ? (item.checked ? '☑ ' : '☐ ') : '';
  return `${bullet} ${box}${blocks(item.tokens, markup, '\n').replaceAll('\n', '\n    ')}`;
}

/** No channel has tables in text, or markup inside code. So the cells are plain words, in columns. */
function grid({ header, rows }: Tokens.Table): string {
  const cells = [header, ...rows].map((row) => row.map(({ tokens }) => plainWords(tokens)));
  const widths = header.map((_, at) =>
    Math.min(Math.max(...cells.map((row) => row[at]?.length ?? 0)), MAX_COLUMN_CHARS),
  );
  const [titles, ...lines] = cells.map(
    (row) => `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`,
  );
  return [titles, `|${widths.map((width) => '-'.repeat(width + 2)).join('|')}|`, ...lines].join('\n');
}

function plainWords(tokens: Token[]): string {
  const words = (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'del' && !token.raw.startsWith('~~')) return token.raw;
    const text =
      'tokens' in token && token.tokens ? plainWords(token.tokens) : 'text' in token ? token.text : ' ';
    if (token.type === 'del') return `~${text}~`;
    return 'href' in token && !token.href.endsWith(text) ? `${text} (${token.href})` : text;
  });
  return words.join('').replace(/<br\s*\/?>/gi, ' ');
}

function link({ href, text, raw }: Tokens.Link | Tokens.Image, markup: Markup): string {
  const linked = markup.link(href, text && text !== href ? text.replace(/\s+/g, ' ') : undefined);
  const isSafe = /^(?:https?:\/\/|mailto:)\S+$/i.test(href) && linked.length <= MAX_LINK_CHARS;
  return isSafe ? linked : markup.escaped(raw);
}

/** Splits at paragraphs, lines or spaces where it can. No piece ends in text that `unfinished` matches. */
export function pieces(text: string, maxChars: number, unfinished: RegExp): string[] {
  const taken: string[] = [];
  for (let rest = text.trim(); rest !== ''; ) {
    const piece = rest.length <= maxChars ? rest : upToBreak(cut(rest, maxChars)).replace(unfinished, '');
    taken.push(piece);
    rest = rest.slice(piece.length);
  }
  return taken;
}

function upToBreak(text: string): string {
  const breaks = ['\n\n', '\n', ' '].map((mark) => text.lastIndexOf(mark) + mark.length);
  const end = breaks.find((at) => at > text.length / 2);
  return text.slice(0, end);
}

/** Splits text that is written with `MARKS`. A block of code that is cut is closed, and opened again. */
export function splitMarked(text: string, maxChars: number, unfinished: RegExp): string[] {
  let inCode = false;
  return pieces(text, maxChars - 2 * `${FENCE}\n`.length, unfinished).flatMap((piece) => {
    const opening = inCode ? `${FENCE}\n` : '';
    if (piece.split(FENCE).length % 2 === 0) inCode = !inCode;
    return isBlank(piece.replaceAll(FENCE, ''))
      ? []
      : opening + piece.trimEnd() + (inCode ? `\n${FENCE}` : '');
  });
}
