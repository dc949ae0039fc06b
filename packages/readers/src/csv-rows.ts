// Splits CSV, as spreadsheets save it, into rows.
import { messageOf } from '@recado/text';
import { parse } from 'csv-parse/sync';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 50;

/** The text, and the delimiters that it may have. Excel's "sep=" line is emptied, so that the other lines keep their numbers. */
export function withDelimiters(saved: string): { text: string; delimiters: string[] } {
  const [hint = '', named] = /^"?sep=(.)"?.*/i.exec(saved) ?? [];
  return { text: saved.slice(hint.length), delimiters: named ? [named] : DELIMITERS };
}

const OPTIONS = {
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  skip_records_with_empty_values: true,
  record_delimiter: '\n',
};

/** Those among which a header may be. */
export function firstRows(text: string, delimiter: string): string[][] {
  return parse(text, { ...OPTIONS, delimiter, to: MAX_TITLE_ROWS, skip_records_with_error: true }).map(
    trimmed,
  );
}

export function parseRows(text: string, delimiter: string): { cells: string[]; line: number }[] {
  const lines: number[] = [];
  try {
    const rows = parse(text, {
      ...OPTIONS,
      delimiter,
      on_record: (cells, { lines: line }) => (lines.push(line) ? cells : null),
    });
    return rows.map((cells, place) => ({ cells: trimmed(cells), line: lines[place] ?? 0 }));
  } catch (error) {
    throw new Error(
      `The CSV is broken after line ${lines.at(-1) ?? 0}: ${messageOf(error).split(':')[0]?.toLowerCase()}.`,
    );
  }
}

const trimmed = (cells: string[]): string[] => cells.map((cell) => cell.trim());
