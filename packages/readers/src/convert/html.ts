// HTML as Markdown: what a visitor reads, with its headings, lists and tables.
import iconv from 'iconv-lite';
import { NodeHtmlMarkdown, PostProcessResult } from 'node-html-markdown';
import { serializeOuter } from 'parse5';
import type { Reading } from '../fields.ts';
import { toReading } from '../prose.ts';
import { decodeText } from '../text.ts';
import { attributeOf, childrenOf, findAll, holds, type Node, plainText } from './dom.ts';
import { headerDepth, spanOf } from './html-header.ts';
import { NUMBERED } from './html-lists.ts';
import { parsePage } from './html-page.ts';
import { markdownTable } from './table.ts';

/** A declaration of UTF-8 is ignored: templates carry one whatever the editor saves, and real UTF-8 is detected anyway. */
const DECLARED_ENCODING = /<(?:meta|\?xml)[^<>]*(?:charset|encoding)=["']?(?!utf)([\w-]+)/i;
const HEADING = /^h[1-6]$/;
const CONTAINER = /^(html|body|main|article|section|div|details|summary|td|th|caption)$/;
const STRUCTURE = /^(h[1-6]|table)$/;
/** The Markdown library takes quadratic time, so it is given about this many nodes at once. */
const BATCH = 200;

const library = new NodeHtmlMarkdown(
  // The text is searched and never rendered, so only what would pass for a heading is escaped.
  { blockElements: ['legend', 'option'], globalEscape: [/^(?= ?#+ )/, '\\'], lineStartEscape: [/(?!)/, ''] },
  {
    a: ({ node }) => {
      const href = node.getAttribute('href') ?? '';
      const leadsOut = /^(https?|mailto|tel):/i.test(href) && !href.endsWith(node.textContent?.trim() ?? '');
      return leadsOut ? { prefix: '[', postfix: `](${href})` } : {};
    },
    img: ({ node }) => ({ content: `${node.getAttribute('alt') ?? ''} ` }),
    li: ({ node, indentLevel = 0 }) => ({
      prefix: '  '.repeat(indentLevel) + (node.hasAttribute(NUMBERED) ? '' : '* '),
      surroundingNewlines: 1,
      postprocess: ({ content }) => content.trim().replace(/\n+/g, '\n') || PostProcessResult.RemoveNode,
    }),
    pre: ({ node }) => ({ content: `\`\`\`\n${node.textContent?.trim()}\n\`\`\`` }),
  },
);

export function readHtml(bytes: Buffer, encoding?: string): Reading {
  const declared = DECLARED_ENCODING.exec(bytes.toString('latin1', 0, 4_096))?.[1] ?? '';
  const { text, warnings } = decodeText(
    bytes,
    encoding ?? (iconv.encodingExists(declared) ? declared : undefined),
  );
  const { title, nodes, hiddenCount } = parsePage(text);
  const hidden =
    hiddenCount > 0 ? [`left out ${hiddenCount} hidden element${hiddenCount > 1 ? 's' : ''}`] : [];
  return { ...toReading(toMarkdown(nodes), title), warnings: [...warnings, ...hidden] };
}

export const toMarkdown = (nodes: Node[]): string => [...toBlocks(nodes)].filter(Boolean).join('\n\n');

/** Headings and tables are written here. The library would join the words of a cell, and shift those after a merged one. */
function* toBlocks(nodes: Node[]): Generator<string> {
  let batch: Node[] = [];
  for (const node of nodes) {
    const isOwn = STRUCTURE.test(node.nodeName) || isContainer(node);
    if (!isOwn) batch.push(node);
    if (!isOwn && (batch.length < BATCH || !/^(p|li|dd|br)$/.test(node.nodeName))) continue;
    yield translated(batch);
    batch = [];
    if (HEADING.test(node.nodeName)) yield headingMarkdown(node);
    else if (node.nodeName === 'table') yield* tableBlocks(node);
    else if (isOwn) yield* toBlocks(childrenOf(node));
  }
  yield translated(batch);
}

const isContainer = (node: Node): boolean =>
  CONTAINER.test(node.nodeName) ||
  holds(node, STRUCTURE) ||
  (childrenOf(node).length > BATCH && node.nodeName !== 'pre');

function translated(nodes: Node[]): string {
  if (nodes.every((node) => 'value' in node && node.value === ' ')) return '';
  const markdown = library.translate(nodes.map((node) => serializeOuter(node)).join(''));
  return markdown
    .replace(/(?<! ) +$|^ (?=\S)/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Drops the "¶" or "#" that some sites add to a heading as its link. */
function headingMarkdown(heading: Node): string {
  const words = plainText(heading).replace(/ ?¶$| #$|\u200b/g, '');
  return words && `${'#'.repeat(Number(heading.nodeName[1]))} ${words}`;
}

function* tableBlocks(table: Node): Generator<string> {
  const rows = findAll(childrenOf(table), /^tr$/).map((row) => findAll(childrenOf(row), /^t[dh]$/));
  // A row of one cell above the header is the table's title.
  const start = isLayout(table, rows) ? rows.length : rows.findIndex((cells) => cells.length > 1);
  const captions = childrenOf(table).filter(({ nodeName }) => nodeName === 'caption');
  yield* toBlocks([...captions, ...rows.slice(0, start).flat()]);
  if (start === rows.length) return;

  const grid = expandMergedCells(rows.slice(start));
  const depth = headerDepth(rows.slice(start));
  const header = (grid[depth - 1] ?? []).map((_, column) =>
    [...new Set(grid.slice(0, depth).map((cells) => cells[column]))].join(' '),
  );
  yield markdownTable([header, ...grid.slice(depth).filter((cells) => cells.some(Boolean))]);
}

/** Older pages, e-mails and letterheads use tables to place their text. */
function isLayout(table: Node, rows: Node[][]): boolean {
  return (
    rows.filter((cells) => cells.length > 1).length < 2 ||
    attributeOf(table, 'role') === 'presentation' ||
    holds(table, /^table$/) ||
    rows.flat().some((cell) => holds(cell, HEADING) && plainText(cell).length > 300)
  );
}

/** A merged cell is written in every place that it covers, so that each row can be read alone. */
function expandMergedCells(rows: Node[][]): string[][] {
  const grid = rows.map((): string[] => []);
  for (const [row, cells] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      const text = holds(cell, /^(a|img|del|s)$/)
        ? toMarkdown(childrenOf(cell)).replaceAll('**', '')
        : plainText(cell);
      while (grid[row]?.[column] !== undefined) column++;
      for (const covered of grid.slice(row, row + spanOf(cell, 'rowspan')))
        for (let across = 0; across < spanOf(cell, 'colspan'); across++) covered[column + across] = text;
    }
  }
  return grid;
}
