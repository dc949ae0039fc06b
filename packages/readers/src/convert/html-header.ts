// Which rows of an HTML table are its header. A row of `<th>` can also be a title for the rows below it.
import { attributeOf, hasText, type Node } from './dom.ts';

const MAX_SPAN = 1_000;

export const spanOf = (cell: Node, name: 'colspan' | 'rowspan'): number =>
  Math.min(Math.max(Number(attributeOf(cell, name)) || 1, 1), MAX_SPAN);

/** How many rows the header has. The first row always counts. */
export function headerDepth(rows: Node[][]): number {
  const end = rows.findIndex((cells, place) => place > 0 && !continuesHeader(cells, rows[place - 1] ?? []));
  return Math.max(1, end);
}

function continuesHeader(cells: Node[], above: Node[]): boolean {
  const [first] = cells;
  if (!first || cells.some((cell) => cell.nodeName === 'td' && hasText(cell))) return false;
  if (!above.some(({ nodeName }) => nodeName === 'th') || above.some(isInHead) !== isInHead(first))
    return false;
  const reachesDown = above.some((cell) => spanOf(cell, 'rowspan') > 1);
  if (cells.length === 1) return reachesDown;
  if (isInHead(first) || reachesDown) return true;
  // Without `<thead>`, a second row is a header only if it divides a cell above it.
  return cells.length > above.length && cells.filter(hasText).length > 1;
}

function isInHead(cell: Node): boolean {
  const row = cell.parentNode;
  return row !== null && 'parentNode' in row && row.parentNode?.nodeName === 'thead';
}
