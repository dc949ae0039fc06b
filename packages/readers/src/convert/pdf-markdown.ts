// Writes the pages of a PDF as Markdown. Each page repeats the headings and the table header that it continues.
import { type Fragment, isLarge, LIST_MARK, type Page, type Paragraph } from './pdf-layout.ts';
import { partedFromMargins } from './pdf-margins.ts';
import type { Table } from './pdf-tables.ts';
import { markdownTable } from './table.ts';

type Block = { level: number; heading: string } | { rows: string[][] } | { text: string };

/** The document's typography, as found from its pages. */
interface Style {
  /** The size and the font of most of the text. */
  size: number;
  font?: string;
  /** Largest first. */
  headingSizes: number[];
  /** Whether words are hyphenated at line ends. `words` holds those that appear unbroken somewhere. */
  isHyphenated: boolean;
  words: Set<string>;
}

const MAX_HEADING_CHARS = 150;
const LOWEST_LEVEL = 6;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)[-‐\u00ad]\n(\p{Ll}+)/gu;
/** A paragraph break in the middle of a sentence, as at the end of a column. */
const BROKEN_SENTENCE = /\n\n(?=\p{Ll}+ )(?<=^[^#|\n].*[\p{L},]\n\n)/gmu;

export function pagesToMarkdown(pages: Page[]): string[] {
  const style = detectStyle(pages.flatMap(({ rows }) => rows.flat().flatMap(({ paragraphs }) => paragraphs)));
  let open: Block[] = [];
  let header: string[] | undefined;

  return partedFromMargins(pages, style.size).map(({ running, parts }) => {
    const [first, ...rest] = parts.flatMap((part) => toBlocks(part, style));
    if (!first) return running.join('\n\n');
    const above = (block: Block): Block[] => open.filter((heading) => levelOf(heading) < levelOf(block));
    const blocks = [...running.map((text) => ({ text })), ...above(first), continued(first, header), ...rest];
    for (const block of blocks) if ('heading' in block) open = [...above(block), block];
    const last = blocks.at(-1) as Block;
    header = 'rows' in last ? last.rows[0] : undefined;
    return blocks.map(toMarkdown).join('\n\n').replace(BROKEN_SENTENCE, ' ');
  });
}

const levelOf = (block: Block): number => ('level' in block ? block.level : Number.POSITIVE_INFINITY);

function continued(block: Block, header: string[] | undefined): Block {
  if (!('rows' in block) || !header) return block;
  const [top = []] = block.rows;
  return top.length === header.length && top.join() !== header.join()
    ? { rows: [header, ...block.rows] }
    : block;
}

function toMarkdown(block: Block): string {
  if ('heading' in block) return `${'#'.repeat(block.level)} ${block.heading}`;
  return 'rows' in block ? markdownTable(block.rows) : block.text.replace(/^(?=#+ |```|~~~)/gm, '\\');
}

function detectStyle(paragraphs: Paragraph[]): Style {
  const lines = paragraphs.flatMap((paragraph) => paragraph.lines);
  const size = commonest(lines, (line) => line.size) ?? 0;
  const inOneFont = lines.filter(({ font }) => font);
  const larger = paragraphs.filter(
    (paragraph) => isLarge(paragraph, size) && couldBeHeading(paragraph.lines),
  );
  const text = lines.map((line) => line.text.toLowerCase()).join('\n');
  const words = new Set(text.match(/\p{L}+(?:-\p{L}+)*/gu));
  return {
    size,
    font: commonest(inOneFont, (line) => line.font),
    headingSizes: [...new Set(larger.map((paragraph) => paragraph.size))].sort((a, b) => b - a),
    isHyphenated: [...text.matchAll(BROKEN_WORD)].some(([, start, end]) => words.has(`${start}${end}`)),
    words,
  };
}

function commonest<Value>(lines: Fragment[], pick: (line: Fragment) => Value): Value | undefined {
  const chars = new Map<Value, number>();
  for (const line of lines) chars.set(pick(line), (chars.get(pick(line)) ?? 0) + line.text.length);
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function couldBeHeading(lines: Fragment[]): boolean {
  const text = lines.map((line) => line.text).join(' ');
  return (
    text.length <= MAX_HEADING_CHARS && /\p{L}{2}/u.test(text) && !/^[\p{Ll}•]|[.,;。、]$| … /u.test(text)
  );
}

/** A heading is set larger than the text, or is a line in a font of its own, such as bold. */
function toBlocks(part: Table | Paragraph, style: Style): Block[] {
  if (Array.isArray(part)) return [{ rows: part.map((row) => row.map((cell) => joinLines(cell, style))) }];

  const text = joinLines(part.lines, style);
  const rank = style.headingSizes.indexOf(part.size);
  if (rank >= 0 && couldBeHeading(part.lines))
    return [{ level: Math.min(rank + 1, LOWEST_LEVEL - 1), heading: text.replaceAll('\n', ' ') }];

  const [first, ...rest] = part.lines as [Fragment, ...Fragment[]];
  const standsOut = first.font && first.font !== style.font && first.font !== rest[0]?.font;
  if (!standsOut || part.size < style.size || !couldBeHeading([first])) return [{ text }];
  const heading = { level: LOWEST_LEVEL, heading: first.text };
  return rest.length > 0 ? [heading, { text: joinLines(rest, style) }] : [heading];
}

/** Joins lines that were only wrapped, and keeps the other line breaks. */
function joinLines(lines: Fragment[], { isHyphenated, words }: Style): string {
  const edge = Math.max(...lines.map(({ right }) => right));
  return lines
    .map((line, place) => {
      const next = lines[place + 1]?.text ?? '';
      const wordWidth = (next.split(' ')[0]?.length ?? 0) * line.size * 0.6;
      const isFull = line.right + wordWidth > edge && !/[.:!?]$/.test(line.text);
      const isWrapped =
        !LIST_MARK.test(next) && (isFull || /^\p{Ll}/u.test(next)) && !/\p{L}[-‐\u00ad]$/u.test(line.text);
      return `${line.text}${isWrapped ? ' ' : '\n'}`;
    })
    .join('')
    .replace(BROKEN_WORD, (_, start, end) =>
      isHyphenated && !words.has(`${start}-${end}`.toLowerCase()) ? `${start}${end}` : `${start}-${end}`,
    )
    .trim();
}
