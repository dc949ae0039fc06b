/** The first row is the header. */
export function markdownTable([header = [], ...rows]: string[][]): string {
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), header.length);
  const line = (cells: string[]): string =>
    `| ${Array.from({ length: width }, (_, place) => inline(cells[place] ?? '')).join(' | ')} |`;
  return [line(header), line(Array(width).fill('---')), ...rows.map(line)].join('\n');
}

const inline = (cell: string): string => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|').trim();
