// A PDF holds only pieces of text and their positions. This groups them into paragraphs, and finds those side by side.
// It keeps the order in which they were drawn, since word processors draw column by column and cell by cell.
import { grouped } from './grouped.ts';
import { markScripts, type Script } from './scripts.ts';

/** In points, from the top left of the page. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** Missing for monospaced text, and for a line in several fonts. */
  font?: string;
}

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Paragraph extends Box {
  lines: Fragment[];
  size: number;
}

export interface Cell extends Box {
  paragraphs: Paragraph[];
}

/** Most rows are one cell with one paragraph. */
export type Row = Cell[];

export interface Page {
  rows: Row[];
  height: number;
}

// Distances, in font sizes.
const SPACE = 0.15;
const CELL_GAP = 0.8;
const MARK_GAP = 3;
const MAX_INDENT = 4;
const LINE_PITCH = 1.8;
const PARAGRAPH_GAP = 1.2;
/** How far a superscript or a subscript is from the baseline at least, if it is smaller than the text or the same size. */
const SCRIPT_SHIFT = { smaller: 0.08, sameSize: 0.25 };

const MAX_SCRIPT_CHARS = 12;

const DOT_LEADER = /(?: ?\.){5,} ?/g;
export const LIST_MARK =
  /^(?:[•◦▪●○■‣·☐☑☒✓✗*–-]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d{1,2}(?:\.\d{1,2})+\.?)(?=\s|$)/;

export const groupRows = (fragments: Fragment[]): Row[] => sideBySide(groupParagraphs(groupLines(fragments)));

export const isLarge = ({ size }: Paragraph, usual: number): boolean => size > usual * 1.1;

export const boundingBox = (boxes: Box[]): Box =>
  boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    right: Math.max(a.right, b.right),
    top: Math.min(a.top, b.top),
    bottom: Math.max(a.bottom, b.bottom),
  }));

/** How far two boxes overlap horizontally. Negative if they are apart. */
export const sharedWidth = (a: Pick<Box, 'left' | 'right'>, b: Pick<Box, 'left' | 'right'>): number =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** Fragments at the same height form one line, or several if wide gaps separate them. */
function groupLines(fragments: Fragment[]): Fragment[] {
  const levels = grouped(fragments, (next, _level, last) => {
    const size = Math.max(last.size, next.size);
    return Math.abs(next.baseline - last.baseline) < size * 0.6 && next.left > last.right - size;
  }).map((level) =>
    grouped(level, (next, line, last) => isNear(next, last, line.length === 1 && last === level[0])).map(
      (line) => joined(withScripts(line)),
    ),
  );

  for (const [place, level] of levels.entries())
    if (isJustified(level, [levels[place - 1], levels[place + 1]])) levels[place] = [joined(level)];
  return levels.flat();
}

/** Marks the numbers in a line that are raised or lowered from the text beside them. */
function withScripts(line: Fragment[]): Fragment[] {
  const [first, second] = line as [Fragment, ...Fragment[]];
  let base = second && second.size > first.size ? second : first;
  const pieces = line.map((fragment) => {
    const script = scriptBeside(base, fragment);
    if (!script) base = fragment;
    return { text: fragment.text, script };
  });
  return markScripts(pieces).map((text, place) => ({ ...(line[place] as Fragment), text }));
}

function scriptBeside(base: Fragment, { text, size, baseline }: Fragment): Script | undefined {
  if (size > base.size || text.length > MAX_SCRIPT_CHARS || !/\d/.test(text)) return undefined;
  const rise = (base.baseline - baseline) / base.size;
  if (Math.abs(rise) < (size < base.size ? SCRIPT_SHIFT.smaller : SCRIPT_SHIFT.sameSize)) return undefined;
  return rise > 0 ? 'superscript' : 'subscript';
}

/** The gap after a bullet or a clause's number may be wider. */
function isNear(next: Fragment, last: Fragment, opensLine: boolean): boolean {
  const isMark = opensLine && last.text.trim().replace(LIST_MARK, '') === '';
  return next.left - last.right < Math.max(last.size, next.size) * (isMark ? MARK_GAP : CELL_GAP);
}

/** Detects a justified line: evenly spaced words that form a sentence, or are as wide as a neighbouring line. */
function isJustified(words: Fragment[], neighbours: (Fragment[] | undefined)[]): boolean {
  const first = words[0] as Fragment;
  const last = words.at(-1) as Fragment;
  const gaps = words.slice(1).map(({ left }, place) => left - (words[place] as Fragment).right);
  if (gaps.some((gap) => Math.abs(gap - Number(gaps[0])) >= 1)) return false;

  const isAsWide = (line: Fragment): boolean =>
    Math.abs(line.baseline - first.baseline) <= first.size * LINE_PITCH &&
    Math.abs(line.left - first.left) < first.size * MAX_INDENT &&
    Math.abs(line.right - last.right) < 1;
  const isSentence =
    gaps.length > 1 && /\p{Ll}[.:!?]$/u.test(last.text) && words.every(({ text }) => !text.includes(' '));
  return isSentence || neighbours.some((lines) => lines?.length === 1 && lines.every(isAsWide));
}

/** Joins fragments into a line. It takes the longest one's size and baseline, so that a footnote mark changes neither. */
export function joined(fragments: Fragment[]): Fragment {
  const longest = fragments.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const spaced = fragments.map(({ text, left, size }, place) =>
    left - (fragments[place - 1]?.right ?? left) > size * SPACE ? ` ${text}` : text,
  );
  return {
    ...longest,
    text: spaced.join('').replace(/\s+/g, ' ').replace(DOT_LEADER, ' … ').trim(),
    left: (fragments[0] as Fragment).left,
    right: (fragments.at(-1) as Fragment).right,
    font: fragments.every(({ font }) => font === longest.font) ? longest.font : undefined,
  };
}

export function groupParagraphs(lines: Fragment[]): Paragraph[] {
  return grouped(lines, (line, _group, last) => {
    const pitch = (line.baseline - last.baseline) / line.size;
    const leftward = last.left - line.left;
    const rightward = line.right - last.right;
    const isAligned =
      leftward < line.size * MAX_INDENT || Math.abs(rightward) < 1 || Math.abs(leftward - rightward) < 1;
    return (
      line.size === last.size &&
      pitch > 0.6 &&
      pitch <= LINE_PITCH &&
      sharedWidth(line, last) > 0 &&
      isAligned
    );
  }).map(toParagraph);
}

export function toParagraph(lines: Fragment[]): Paragraph {
  const boxes = lines.map(({ left, right, baseline, size }) => ({
    left,
    right,
    top: baseline - size,
    bottom: baseline,
  }));
  return { ...boundingBox(boxes), lines, size: lines[0]?.size ?? 0 };
}

const toCell = (paragraphs: Paragraph[]): Cell => ({ ...boundingBox(paragraphs), paragraphs });

function sideBySide(paragraphs: Paragraph[]): Row[] {
  const rows: Row[] = [];
  for (const next of paragraphs) {
    const row = rows.at(-1) ?? [];
    const before = row.at(-2);
    const cell = row.at(-1);
    if (before && cell && isBelow(next, cell) && next.left >= before.right)
      row[row.length - 1] = toCell([...cell.paragraphs, next]);
    else if (before && isBeside(next, row)) row.push(toCell([next]));
    else if (cell && isBeside(next, row))
      rows.splice(-1, 1, ...startRow(cell.paragraphs[0] as Paragraph, next));
    else rows.push([toCell([next])]);
  }
  return rows;
}

const isBelow = (next: Paragraph, cell: Cell): boolean =>
  sharedWidth(next, cell) > 0 && next.top > cell.top && next.top - cell.bottom < next.size * PARAGRAPH_GAP;

function isBeside(next: Paragraph, row: Row): boolean {
  const { top, bottom } = boundingBox(row);
  const lastLine = row.at(-1)?.paragraphs.at(-1)?.lines.at(-1);
  return next.left >= (lastLine?.right ?? 0) && next.top < bottom && next.bottom > top;
}

/** Starts a row. Lines above the second cell are split off as text before the table, unless the first cell is centred. */
function startRow(first: Paragraph, second: Paragraph): Row[] {
  const isCentred = Math.abs(first.top + first.bottom - second.top - second.bottom) < first.size / 2;
  const start = isCentred ? 0 : first.lines.findIndex(({ baseline }) => baseline > second.top);
  const row = [toCell([toParagraph(first.lines.slice(start))]), toCell([second])];
  return start > 0 ? [[toCell([toParagraph(first.lines.slice(0, start))])], row] : [row];
}
