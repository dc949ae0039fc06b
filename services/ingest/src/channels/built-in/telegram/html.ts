// Telegram reads a little HTML, and refuses a whole message for one tag that it does not know or that is left open.
import { isBlank } from '@recado/text';
import { unmask } from '@recado/text/codes';
import { inMarkup, type Markup, pieces, withEntities } from '../../text/markdown.ts';

const MAX_MESSAGE_CHARS = 4_096;
const TAG = /<(\/?)(\w+)[^<>]*>/g;
/** The start of a tag or an entity. */
const UNFINISHED = /<[^<>]*$|&\w*$/;

const inTag =
  (tag: string) =>
  (inner: string): string =>
    `<${tag}>${inner}</${tag}>`;

const HTML: Markup = {
  escaped: withEntities,
  strong: inTag('b'),
  em: inTag('i'),
  del: inTag('s'),
  code: inTag('code'),
  block: inTag('pre'),
  // Telegram does not allow nested quotes.
  quote: (inner) => inTag('blockquote')(inner.replace(/<\/?blockquote>/g, '')),
  link: (href, label = href) =>
    `<a href="${withEntities(href).replaceAll('"', '%22')}">${withEntities(label)}</a>`,
};

/** The reply as one or more messages. */
export const telegramMessages = (markdown: string): string[] => split(unmask(inMarkup(markdown, HTML)));

export const plainMessages = (text: string): string[] => split(withEntities(text));

/** A tag that spans two messages is closed in the first and reopened in the next. Tags do not count towards the limit. */
function split(html: string): string[] {
  const open: { tag: string; name: string }[] = [];
  return pieces(html, MAX_MESSAGE_CHARS, UNFINISHED).flatMap((piece) => {
    const opening = open.map(({ tag }) => tag).join('');
    for (const [tag, isEnd, name = ''] of piece.matchAll(TAG)) {
      if (isEnd) open.pop();
      else open.push({ tag, name });
    }
    const closing = open
      .map(({ name }) => `</${name}>`)
      .reverse()
      .join('');
    return isBlank(piece.replace(TAG, '')) ? [] : opening + piece.trimEnd() + closing;
  });
}

/** A link's address follows its label. */
export const withoutTags = (html: string): string =>
  html
    .replace(/<a href="([^"]*)">([^<]*)<\/a>/g, (_, href, label) =>
      href === label ? href : `${label} (${href})`,
    )
    .replace(TAG, '');
