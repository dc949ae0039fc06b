// Running headers, footers and page numbers, which would otherwise come up in every search.
import { isLarge, type Page, type Paragraph, toParagraph } from './pdf-layout.ts';
import { type Table, tablesAndParagraphs } from './pdf-tables.ts';

/** The share of a page's height, at its top and at its bottom. */
const MARGIN = 0.11;
/** A line runs if it is on this many of the pages that are this near. */
const MIN_REPEATS = 3;
const NEAR = 4;
/** What stands for a page's own number when lines are compared. */
const OWN = '§';
const PAGE_NUMBER = /^(p[aá]g(e|ina|\.)? ?|[-–] ?)?§( ?(of|de|\/) ?\d+| ?[-–])?$/i;

/** Each page's own parts, and the running lines that first come on it. */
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

/** Empty unless it stands in a margin, and is neither a large heading nor a table of several rows. */
function marginalText(part: Table | Paragraph, height: number, textSize: number): string {
  if (Array.isArray(part) && part.length > 1) return '';
  const whole = Array.isArray(part) ? toParagraph(part.flat(2)) : part;
  const isInMargin = whole.bottom < height * MARGIN || whole.top > height * (1 - MARGIN);
  return isInMargin && !isLarge(whole, textSize) ? whole.lines.map(({ text }) => text).join(' ') : '';
}
