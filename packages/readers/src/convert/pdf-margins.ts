// Running headers, footers and page numbers, which would otherwise come up in every search.
import { isLarge, type Page, type Paragraph, toParagraph } from './pdf-layout.ts';
import { type Table, tablesAndParagraphs } from './pdf-tables.ts';

/** The top and the bottom margin, each as a share of the page's height. */
const MARGIN = 0.11;
/** A line is a running header or footer if it is on `MIN_REPEATS` pages within `NEAR` pages of this one. */
const MIN_REPEATS = 3;
const NEAR = 4;
/** What stands for a page's own number when lines are compared. */
const OWN = '§';
const PAGE_NUMBER = /^(p[aá]g(e|ina|\.)? ?|[-–] ?)?§( ?(of|de|\/) ?\d+| ?[-–])?$/i;

/** For each page: its content without headers and footers, and the headers and footers that first appear on it. */
export function partedFromMargins(
  pages: Page[],
  textSize: number,
): { running: string[]; parts: (Table | Paragraph)[] }[] {
  const keyed = pages.map(({ rows, height }, place) =>
    tablesAndParagraphs(rows).map((part) => {
      const text = marginalText(part, height, textSize);
      return { part, text, key: text.replace(new RegExp(`\\b${place + 1}\\b`), OWN) };
    }),
  );
  const keys = keyed.map((page) => new Set(page.map(({ key }) => key).filter(Boolean)));
  const count = (key: string, from: number, to: number): number =>
    keys.slice(Math.max(from, 0), to).filter((page) => page.has(key)).length;
  const enough = Math.max(2, Math.min(MIN_REPEATS, pages.length));

  return keyed.map((page, place) => {
    const unnumbered = page.filter(({ key }) => !PAGE_NUMBER.test(key));
    const isRunning = (key: string): boolean => count(key, place - NEAR, place + NEAR + 1) >= enough;
    return {
      running: unnumbered
        .filter(({ key }) => isRunning(key) && count(key, place - NEAR, place) === 0)
        .map(({ text }) => text),
      parts: unnumbered.filter(({ key }) => !isRunning(key)).map(({ part }) => part),
    };
  });
}

/** The text of a part that lies in a margin. Empty for any other, and for a large heading or a table of several rows. */
function marginalText(part: Table | Paragraph, height: number, textSize: number): string {
  if (Array.isArray(part) && part.length > 1) return '';
  const whole = Array.isArray(part) ? toParagraph(part.flat(2)) : part;
  const isInMargin = whole.bottom < height * MARGIN || whole.top > height * (1 - MARGIN);
  return isInMargin && !isLarge(whole, textSize) ? whole.lines.map(({ text }) => text).join(' ') : '';
}
