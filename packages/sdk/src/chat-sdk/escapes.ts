// Keeps a service, or its adapter, from reading a mention or markup into the model's words.
import { escapeCodes } from '@recado/text/codes';

const ZERO_WIDTH_SPACE = '\u200b';
const WEB_ADDRESS = /https?:\/\/[^\s<>`[\]*]+/g;
const CODE_OR_WEB_ADDRESS = new RegExp(`\`\`\`[^]*?\`\`\`|\`[^\`\\n]*\`|${WEB_ADDRESS.source}`, 'g');

/** Puts a zero-width space after each match of `starts`. It also does so in `{{emoji:name}}`, which every adapter would replace. */
export const withZeroWidth = (text: string, starts: RegExp): string =>
  text.replace(starts, `$&${ZERO_WIDTH_SPACE}`).replace(/\{(?=\{emoji:)/gi, `$&${ZERO_WIDTH_SPACE}`);

/** Changes all but what `kept` matches. */
function outside(text: string, kept: RegExp, change: (part: string) => string): string {
  const matches = text.match(kept) ?? [];
  return text
    .split(kept)
    .map((part, at) => change(part) + (matches[at] ?? ''))
    .join('');
}

export const outsideCode = (text: string, change: (part: string) => string): string =>
  outside(text, CODE_OR_WEB_ADDRESS, change);

/** For a service that reads Markdown. Even in Markdown, the marks of a code such as `*144*1#` stay text. */
export const asMarkdown = (text: string, isMarkdown: boolean): string =>
  isMarkdown
    ? outsideCode(text, escapeCodes)
    : outside(text, WEB_ADDRESS, (part) => part.replace(/[\\`*_~|[\]]|(?<=^ *)[#>-]/gm, '\\$&'));
