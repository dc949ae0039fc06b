// A model writes Markdown, and Slack reads its own mrkdwn, in which `<...>` can notify a whole workspace.
import { cut, isBlank } from '@recado/text';
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';

export const MAX_MESSAGE_CHARS = 4_000;
const MAX_LINK_CHARS = 1_500;
/** The lexer's time grows faster than its input. A longer reply is sent as it was written. */
const MAX_MARKDOWN_CHARS = 50_000;
/** A longer cell sticks out, so that it does not widen every row. */
const MAX_COLUMN_CHARS = 40;
const FENCE = '```';

/** What looks like HTML is text. */
const marked = new Marked({ tokenizer: { html: () => undefined, tag: () => undefined } });

/** The reply as one or more messages. Their only `<...>` are links to the web or to mail. */
export function slackMessages(markdown: string): string[] {
  return split(toMrkdwn(markdown));
}

function toMrkdwn(markdown: string): string {
  try {
    return markdown.length > MAX_MARKDOWN_CHARS ? escaped(markdown) : blocks(marked.lexer(markdown), '\n\n');
  } catch {
    // Nested too deep for the lexer.
    return escaped(markdown);
  }
}

/** Backticks of the text's own are kept apart, so that every fence is one of ours. */
const escaped = (text: string): string =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/`(?=`)/g, '`\u200b');

const fenced = (code: string): string => `${FENCE}\n${escaped(code.trimEnd())}\n${FENCE}`;
const inline = (tokens: Token[]): string => tokens.map(render).join('');
const blocks = (tokens: Token[], between: string): string => tokens.map(render).filter(Boolean).join(between);

function render(anyToken: Token): string {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case 'space':
      return '';
    case 'paragraph':
      return inline(token.tokens);
    case 'heading':
      return `*${inline(token.tokens.flatMap((inner) => (inner.type === 'strong' && inner.tokens) || inner))}*`;
    case 'strong':
      return `*${inline(token.tokens)}*`;
    case 'em':
      return `_${inline(token.tokens)}_`;
    case 'del':
      // One tilde is more often "about" than a deletion.
      return token.raw.startsWith('~~') ? `~${inline(token.tokens)}~` : escaped(token.raw);
    case 'codespan':
      return token.text.includes('`') ? escaped(token.raw) : `\`${escaped(token.text)}\``;
    case 'code':
      // What follows the opening fence is dropped only if it is a language's name.
      return fenced(/^[\w+#.-]*$/.test(token.lang ?? '') ? token.text : `${token.lang}\n${token.text}`);
    case 'table':
      return fenced(grid(token));
    case 'blockquote':
      return blocks(token.tokens, '\n').replace(/^/gm, '> ');
    case 'list':
      return token.items.map((item, index) => listItem(token, item, index)).join('\n');
    case 'link':
    case 'image':
      return link(token);
    case 'br':
      return '\n';
    case 'escape':
      return escaped(token.text);
    case 'text':
      return token.tokens ? inline(token.tokens) : escaped(token.text);
    default:
      return escaped(token.raw);
  }
}

function listItem({ ordered, start }: Tokens.List, item: Tokens.ListItem, index: number): string {
  const bullet = ordered ? `${Number(start) + index}.` : '•';
  const box = item.task ? (item.checked ? '☑ ' : '☐ ') : '';
  return `${bullet} ${box}${blocks(item.tokens, '\n').replaceAll('\n', '\n    ')}`;
}

/** Slack has no tables in text, and no markup inside code. So the cells are plain words, in columns. */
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

function link({ href, text, raw }: Tokens.Link | Tokens.Image): string {
  const target = escaped(href).replaceAll('|', '%7C');
  const label = text && text !== href ? `|${escaped(text.replace(/\s+/g, ' '))}` : '';
  const isSafe = /^(?:https?:\/\/|mailto:)\S+$/i.test(href) && target.length + label.length <= MAX_LINK_CHARS;
  return isSafe ? `<${target}${label}>` : escaped(raw);
}

/** Never inside a link, an escape or a fence. A block of code that is cut is closed, and opened again. */
function split(mrkdwn: string): string[] {
  const room = MAX_MESSAGE_CHARS - 2 * `${FENCE}\n`.length;
  const messages: string[] = [];
  let inCode = false;
  for (let rest = mrkdwn.trim(); rest !== ''; ) {
    const taken = rest.length <= room ? rest : upToBreak(cut(rest, room));
    const opening = inCode ? `${FENCE}\n` : '';
    if (taken.split(FENCE).length % 2 === 0) inCode = !inCode;
    if (!isBlank(taken.replaceAll(FENCE, '')))
      messages.push(opening + taken.trimEnd() + (inCode ? `\n${FENCE}` : ''));
    rest = rest.slice(taken.length);
  }
  return messages;
}

function upToBreak(room: string): string {
  const ends = ['\n\n', '\n', ' '].map((mark) => room.lastIndexOf(mark) + mark.length);
  const end = ends.find((end) => end > room.length / 2);
  return room.slice(0, end).replace(/<[^<>]*$|&\w*$|(?<!`)`{1,2}$/, '');
}
