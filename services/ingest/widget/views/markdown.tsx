// Markdown as nodes. No HTML is ever parsed, so whatever a reply holds, its text stays text.
import { unmask } from '@recado/text/codes';
import { codeIn, hasExtraCells, lex, numberOfItem } from '@recado/text/markdown';
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';

/** A reply with more is shown as it was written. These are below the channels' limits, since a draft is read at each token. */
const LEXER_LIMITS = { chars: 20_000, marks: 1_000 };

/** What looks like a link's definition, such as `[Phone]: 555-0100`, is text. */
const marked = new Marked({ breaks: true, tokenizer: { def: () => undefined } });

const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  nbsp: '\u00a0',
};
const decoded = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (_, name) => ENTITIES[name] as string);

export function markdown(text: string): ComponentChildren {
  const tokens = lex(marked, text, LEXER_LIMITS);
  try {
    if (tokens) return nodes(JSON.parse(unmask(JSON.stringify(tokens))));
  } catch {
    // Quotes or lists that are nested thousands deep overflow the stack.
  }
  return <p class="plain">{text}</p>;
}

/** Only an address of the web, of mail or of a phone is a link. Any other shows only its words. */
export function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (!/^(https?:\/\/|mailto:|tel:)/i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const nodes = (tokens: Token[] = []): ComponentChildren => (tokens as MarkedToken[]).map(node);

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null;
    case 'text':
      return token.tokens ? nodes(token.tokens) : decoded(token.text);
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p>{nodes(token.tokens)}</p>;
    case 'heading':
      return <h3>{nodes(token.tokens)}</h3>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{nodes(token.tokens)}</token.type>;
    case 'br':
    case 'hr':
      return <token.type />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return <pre>{codeIn(token)}</pre>;
    case 'link':
      return <Link href={decoded(token.href)}>{nodes(token.tokens)}</Link>;
    // To load an image would tell its host who reads the reply, and whatever the model put in its address.
    case 'image':
      return <Link href={decoded(token.href)}>{token.text || token.href}</Link>;
    case 'list':
      return list(token);
    case 'table':
      return hasExtraCells(token) ? <pre>{token.raw}</pre> : table(token);
    default:
      return 'block' in token && token.block ? <p class="plain">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function list({ ordered, items }: Tokens.List): JSX.Element {
  const children = items.map((item) => (
    <li value={numberOfItem(item)?.slice(0, -1)}>
      {item.task && (item.checked ? '☑ ' : '☐ ')}
      {nodes(item.tokens)}
    </li>
  ));
  if (!ordered) return <ul>{children}</ul>;
  const widest = Math.max(...items.map((item) => numberOfItem(item)?.length ?? 0));
  return <ol style={{ paddingInlineStart: `${widest + 0.5}ch` }}>{children}</ol>;
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (Cell: 'th' | 'td', cells: Tokens.TableCell[]): JSX.Element => (
    <tr>
      {cells.map(({ align, tokens }) => (
        <Cell style={{ textAlign: align }}>{nodes(tokens)}</Cell>
      ))}
    </tr>
  );
  return (
    <div class="table">
      <table>
        <thead>{row('th', header)}</thead>
        <tbody>{rows.map((cells) => row('td', cells))}</tbody>
      </table>
    </div>
  );
}
