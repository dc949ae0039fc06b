// Reads an outreach's recipients from CSV, as spreadsheets save it.

import { firstRows, parseRows, withDelimiters } from '@recado/readers/csv-rows';
import { folded } from '@recado/readers/fields';
import type { NewOutreach } from '@recado/sdk';
import { type CountryCode, parsePhone } from '@recado/text/phones';

export interface RecipientList {
  /** With a number in place of each column's name. */
  text: string;
  recipients: (NewOutreach['recipients'][number] & { line: number })[];
  /** The rows that are left out. */
  wrong: { line: number; fault: string }[];
  unusedColumns: string[];
}

interface Options {
  text: string;
  /** Whether the channel knows people by their phone numbers. */
  hasPhones: boolean;
  country?: CountryCode;
}

/** The names of the column that says to whom. Earlier patterns win. */
const TO = [
  /^(to|para|recipient|destinatario)$/,
  /^(\w+ ){0,2}whats ?app( \w+)?$/,
  /^(\w+ ){0,2}(mobile|cell|cellphone|celular|cel|movil)( (phone|number|no))?$/,
  /^(\w+ ){0,2}(phone|telephone|telefone|telefono|tel|fone)( (number|no))?$/,
  /^(user|user id|usuario|chat id)$/,
];
const PLACEHOLDER = /\{\{\s*([^{}]+?)\s*\}\}/g;
const MAX_NATIONAL_DIGITS = 11;
const STATE = /^state\.(.+)$/i;

export function readRecipients(saved: string, options: Options): RecipientList {
  const { text: csv, delimiters } = withDelimiters(saved);
  const { delimiter, skip, names, to } = findHeader(csv, delimiters);
  const { text, columns } = placeParams(options.text, names, to);
  const stateColumns = names.flatMap((name, at) => (STATE.test(name) ? at : []));
  const rows = parseRows(csv, delimiter)
    .slice(skip)
    .filter(({ cells }) => cells[to] !== names[to]);
  if (options.hasPhones && !options.country)
    requireCountryCodes(rows.map(({ cells, line }) => ({ line, cell: asTyped(cells[to]) })));

  const unusedColumns = names.filter(
    (name, at) => name && at !== to && !columns.includes(at) && !stateColumns.includes(at),
  );
  const list: RecipientList = { text, recipients: [], wrong: [], unusedColumns };
  for (const { cells, line } of rows) {
    const recipient = readTo(asTyped(cells[to]), options);
    const blank = columns.find((at) => !cells[at]);
    const state = stateColumns.flatMap((at) =>
      cells[at] ? [[names[at]?.replace(STATE, '$1'), cells[at]]] : [],
    );
    if (cells.slice(names.length).some(Boolean))
      list.wrong.push({
        line,
        fault: `It has more cells than the header. Put quotes around text that holds "${delimiter}".`,
      });
    else if ('fault' in recipient) list.wrong.push({ line, ...recipient });
    else if (blank !== undefined) list.wrong.push({ line, fault: `The column "${names[blank]}" is blank.` });
    else {
      const params = columns.map((at) => cells[at] ?? '');
      list.recipients.push({
        line,
        ...recipient,
        params,
        state: state.length > 0 ? Object.fromEntries(state) : undefined,
      });
    }
  }
  return list;
}

/** Of the rows that could be the header, the one with the most names, since a title such as "Patients by phone" has one. */
function findHeader(
  csv: string,
  delimiters: string[],
): { delimiter: string; skip: number; names: string[]; to: number } {
  const headers = delimiters.flatMap((delimiter) =>
    firstRows(csv, delimiter).flatMap((names, place) => {
      const to = TO.map((pattern) => names.findIndex((name) => pattern.test(folded(name)))).find(
        (at) => at >= 0,
      );
      return to === undefined
        ? []
        : { delimiter, skip: place + 1, names, to, size: names.filter(Boolean).length };
    }),
  );
  const [header] = headers.sort((a, b) => b.size - a.size || a.skip - b.skip);
  if (!header)
    throw new Error(
      'No row names the column of the recipients. Call it "to", "phone", "telefone" or "teléfono".',
    );
  return header;
}

/** A placeholder names its column. Numbered ones may also stand for the other columns in their order, if there are just as many. */
function placeParams(text: string, names: string[], to: number): { text: string; columns: number[] } {
  const named = [...new Set([...text.matchAll(PLACEHOLDER)].map(([, name]) => folded(name ?? '')))];
  const isNumbered = named.every((name) => /^[1-9]\d?$/.test(name));
  const wanted = isNumbered
    ? Array.from({ length: Math.max(0, ...named.map(Number)) }, (_, at) => String(at + 1))
    : named;
  const others = names.flatMap((name, at) => (name && at !== to && !STATE.test(name) ? at : []));
  const found = wanted.map((name) => names.findIndex((column) => folded(column) === name));
  const columns = found.includes(-1) && isNumbered && others.length === wanted.length ? others : found;
  if (columns.includes(-1))
    throw new Error(
      `No column is called "${wanted[columns.indexOf(-1)]}". In the text, write one of: ${others.map((at) => `{{${names[at]}}}`).join(', ') || 'no placeholders'}.`,
    );
  return {
    text: text.replace(PLACEHOLDER, (_, name: string) => `{{${wanted.indexOf(folded(name)) + 1}}}`),
    columns,
  };
}

/** Undoes what a spreadsheet does to a number: the marks that keep it text, thousands' separators and decimals. */
const asTyped = (cell = ''): string =>
  cell
    .replace(/^'|^="(.*)"$/, '$1')
    .replace(/^(\+?\d{7,}|\d{1,3}(?:[.,]\d{3}){3,})[.,]00?$/, '$1')
    .replace(/^\d{1,3}(?:,\d{3}){3,}$/, (number) => number.replaceAll(',', ''));

function readTo(cell: string, { hasPhones, country }: Options): { to: string } | { fault: string } {
  if (!cell) return { fault: 'It names no recipient.' };
  if (/^\d([.,]\d+)?e\+?\d+$/i.test(cell))
    return {
      fault: `The spreadsheet has cut the number to ${cell}. Format its column as text, and enter it again.`,
    };
  if (!hasPhones || /\p{L}/u.test(cell)) return { to: cell };
  const phone = parsePhone(cell, { country, isStrict: true });
  return phone
    ? { to: `+${phone}` }
    : {
        fault: `${cell} is no phone number${country ? '' : ". If it lacks its country's code, give --country"}.`,
      };
}

/**
 * A national number can be a stranger's in another country: 51 99999-0100 of Brazil is +51 999 990 100 in Peru. So if a
 * number with no "+" is none as it stands, those of the same length are not trusted either.
 */
function requireCountryCodes(rows: { line: number; cell: string }[]): void {
  const bare = rows
    .filter(({ cell }) => /^(?!00)[\d\s().-]+$/.test(cell))
    .map((row) => ({
      ...row,
      digits: row.cell.replace(/\D/g, '').length,
      isNumber: parsePhone(row.cell, { isStrict: true }) !== undefined,
    }));
  const lengths = new Set(bare.filter(({ isNumber }) => isNumber).map(({ digits }) => digits));
  const doubtful = bare.find(
    ({ isNumber, digits }) => !isNumber && digits <= MAX_NATIONAL_DIGITS && lengths.has(digits),
  );
  if (doubtful)
    throw new Error(
      `${doubtful.cell} on line ${doubtful.line} seems to lack its country's code, and so may others. Give --country, such as --country BR, or write each number with "+".`,
    );
}
