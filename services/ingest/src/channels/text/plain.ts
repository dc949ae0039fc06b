import { unmask } from '@recado/text/codes';
import { inMarkup, type Markup } from './markdown.ts';

const same = (text: string): string => text;

const PLAIN: Markup = {
  escaped: same,
  strong: same,
  em: same,
  code: same,
  block: same,
  // Without its marks, a price that is struck out would read as the price.
  del: (inner) => `~${inner}~`,
  quote: (inner) => inner.replace(/^/gm, '> '),
  link: labelledAddress,
};

/** A link, for a channel that has none with a label. */
export function labelledAddress(href: string, label?: string): string {
  const target = href.replace(/^mailto:/i, '');
  return !label || target.endsWith(label) ? target : `${label} (${target})`;
}

export const toPlainText = (markdown: string): string => unmask(inMarkup(markdown, PLAIN));
