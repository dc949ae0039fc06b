// Finds tables: runs of consecutive rows that have several cells each.
import {
  type Box,
  boundingBox,
  type Cell,
  type Fragment,
  groupParagraphs,
  joined,
  type Paragraph,
  type Row,
  sharedWidth,
  toParagraph,
} from './pdf-layout.ts';

/** For each row and column, its lines. */
export type Table = Fragment[][][];

/** In font sizes. */
const MAX_ROW_GAP = 3;

export function tablesAndParagraphs(rows: Row[]): (Table | Paragraph)[] {
  const found: (Table | Paragraph)[] = [];
  for (let start = 0; start < rows.length; ) {
    const end = endOfTable(rows, start);
    const some = rows.slice(start, end);
    found.push(...(some.length > 1 ? tableOrColumns(toTable(some)) : loneRow(some.flat())));
    start = end;
  }
  return found;
}

/** Handles a lone row. Two one-line cells are one line, such as a number and its heading. More are a table cut by the page. */
function loneRow(row: Row): (Table | Paragraph)[] {
  const lines = row.flatMap(linesIn);
  if (lines.length > row.length) return row.flatMap(({ paragraphs }) => paragraphs);
  return [row.length > 2 ? toTable([row]) : toParagraph([joined(lines)])];
}

/** Some programs draw columns of prose line by line across the page. Their "cells" begin in mid-sentence. */
function tableOrColumns(table: Table): (Table | Paragraph)[] {
  const columns = (table[0] ?? []).map((_, place) => table.flatMap((row) => row[place] ?? []));
  const isProse = (lines: Fragment[]): boolean =>
    lines.filter(({ text }) => /^\p{Ll}\S* \S+ \S+ /u.test(text)).length >= lines.length / 2;
  const isLineByLine = columns.every((lines) => lines.length <= table.length && isProse(lines));
  return isLineByLine ? columns.flatMap(groupParagraphs) : [table];
}

/** A row of one cell is part of a table if it fits in a column, and the table goes on after it. */
function endOfTable(rows: Row[], start: number): number {
  const first = rows[start] as Row;
  let end = start + 1;
  if (first.length === 1) return end;
  for (let at = end; at < rows.length; at++) {
    const row = rows[at] as Row;
    const gap = (boundingBox(row).top - boundingBox(rows[at - 1] as Row).bottom) / sizeOf(row);
    const straddles = (cell: Cell): boolean =>
      first.filter((other) => sharedWidth(cell, other) > 0).length > 1;
    if (gap < -1 || gap > MAX_ROW_GAP) break;
    if (row.length > 1) end = at + 1;
    else if (row.some(straddles) || sizeOf(row) > sizeOf(first) || gap > MAX_ROW_GAP / 2) break;
  }
  return end;
}

const linesIn = ({ paragraphs }: Cell): Fragment[] => paragraphs.flatMap(({ lines }) => lines);
const sizeOf = ([cell]: Row): number => cell?.paragraphs[0]?.size ?? 1;

/** The rows with the most cells set the columns. Other rows' cells are placed by position, as an empty cell draws nothing. */
function toTable(rows: Row[]): Table {
  const width = Math.max(...rows.map(({ length }) => length));
  const full = rows.filter(({ length }) => length === width);
  const columns = Array.from({ length: width }, (_, place) =>
    boundingBox(full.map((row) => row[place] as Box)),
  );
  const columnIndex = (cell: Cell): number => {
    const shares = columns.map((column) => sharedWidth(column, cell));
    return shares.indexOf(Math.max(...shares));
  };
  return rows.map((row) =>
    columns.map((_, place) =>
      row.filter((cell, own) => (row.length === width ? own : columnIndex(cell)) === place).flatMap(linesIn),
    ),
  );
}
