export type Cell = string | number | undefined;

/** A spreadsheet reads a cell that starts like this as a formula, even in quotes. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function toField(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`;
  return `"${FORMULA.test(cell) ? "'" : ''}${cell.replaceAll('"', '""')}"`;
}

/** RFC 4180, after the byte order mark by which Excel knows UTF-8. */
export const toCsv = (rows: Cell[][]): string =>
  `\uFEFF${rows.map((row) => `${row.map(toField).join(',')}\r\n`).join('')}`;
