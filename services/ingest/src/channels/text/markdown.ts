// A model writes Markdown, and each channel reads a markup of its own.
import { cut } from '@recado/text';
import { upToBreak } from '@recado/text/chunk';
import { unmask } from '@recado/text/codes';
import { codeIn, hasExtraCells, lex, numberOfItem } from '@recado/text/markdown';
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';

const MAX_LINK_CHARS = 1_500;
/** A reply with more is sent as it was written. */
const LEXER_LIMITS = { chars: 50_000, marks: 2_000 };
/** A longer cell sticks out, so that it does not widen every row. */
const MAX_COLUMN_CHARS = 40;

/** `escaped` and `link` are given plain text. The others are given markup. */
export interface Markup
  extends Record<'strong' | 'em' | 'del' | 'code' | 'block' | 'quote', (inner: string) => string> {
  escaped(text: string): string;
  /** To the web or to mail. */
  link(href: string, label?: string): string;
}

export const withEntities = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** What looks like HTML, or like a link's definition, is text. */
const marked = new Marked({
  tokenizer: { html: () => undefined, tag: () => undefined, def: () => undefined },
});

/** The result may hold masked characters: see `@recado/text/codes`. */
export function inMarkup(markdown: string, markup: Markup): string {
  const tokens = lex(marked, markdown, LEXER_LIMITS);
  try {
    if (tokens) return blocks(tokens, markup, '\n\n');
  } catch {
    // Quotes or lists that are nested thousands deep overflow the stack.
  }
  return markup.escaped(markdown);
}

const blocks = (tokens: Token[], markup: Markup, between: string): string =>
  tokens
    .map((token) => render(token, markup))
    .filter(Boolean)
    .join(between);

const inline = (tokens: Token[], markup: Markup): string => blocks(tokens, markup, '');

function render(anyToken: Token, markup: Markup): string {
  const token = anyToken as MarkedToken;
  const escaped = (text: string): string => markup.escaped(unmask(text));
  const block = (code: string): string => markup.block(escaped(code.trimEnd()));
  switch (token.type) {
    case 'space':
      return '';
    case 'paragraph':
      return inline(token.tokens, markup);
    case 'heading': {
      const words = token.tokens.flatMap((inner) => (inner.type === 'strong' && inner.tokens) || inner);
      return words.length > 0 ? markup.strong(inline(words, markup)) : escaped(token.raw.trim());
    }
    case 'strong':
    case 'em':
    case 'del':
      return markup[token.type](inline(token.tokens, markup));
    case 'hr':
      return '---';
    case 'codespan':
      return unmask(token.text).includes('`') ? escaped(token.raw) : markup.code(escaped(token.text));
    case 'code':
      return block(codeIn(token));
    case 'table':
      return block(hasExtraCells(token) ? token.raw : grid(token));
    case 'blockquote':
      return markup.quote(blocks(token.tokens, markup, '\n'));
    case 'list':
      return token.items.map((item) => listItem(item, markup)).join('\n');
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

function listItem(item: Tokens.ListItem, markup: Markup): string {
  const bullet = numberOfItem(item) ?? '•';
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
    if ('title' in token && token.title) return token.raw;
    const text =
      'tokens' in token && token.tokens ? plainWords(token.tokens) : 'text' in token ? token.text : ' ';
    if (token.type === 'del') return `~${text}~`;
    return 'href' in token && !token.href.endsWith(text) ? `${text} (${token.href})` : text;
  });
  return words.join('').replace(/<br\s*\/?>/gi, ' ');
}

function link(token: Tokens.Link | Tokens.Image, markup: Markup): string {
  const href = unmask(token.href);
  const text = unmask(token.text);
  const linked = markup.link(href, text && text !== href ? text.replace(/\s+/g, ' ') : undefined);
  const isSafe = /^(?:https?:\/\/|mailto:)\S+$/i.test(href) && linked.length <= MAX_LINK_CHARS;
  return isSafe && !token.title ? linked : markup.escaped(unmask(token.raw));
}

/** Unlike `chunk` it keeps the spaces at a break, which may be code's indentation. No piece ends in text that `unfinished` matches. */
export function pieces(text: string, maxChars: number, unfinished: RegExp): string[] {
  const taken: string[] = [];
  for (let rest = text.trim(); rest !== ''; ) {
    const piece = rest.length <= maxChars ? rest : upToBreak(cut(rest, maxChars)).replace(unfinished, '');
    taken.push(piece);
    rest = rest.slice(piece.length);
  }
  return taken;
}
