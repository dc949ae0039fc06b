// Reads a file as the entries of a knowledge base. The file's ending says how.
import { extname } from 'node:path';
import {
  decodeJsonLines,
  isJsonObject,
  isTooDeep,
  kindOfText,
  looksLikeSession,
  MAX_JSON_DEPTH,
} from '@recado/contracts';
import { chunk, cut, describe, isBlank } from '@recado/text';
import { readCsv } from './csv.ts';
import { type Entry, findFields, type Reading } from './fields.ts';
import { decodeText } from './text.ts';

/** The limits of one document in the API. */
const MAX = { title: 1_000, text: 1_000_000 };

export function readKnowledge(name: string, bytes: Buffer): Reading {
  const text = decodeText(bytes).replace(/\r\n?/g, '\n');
  if (/^%PDF|^\{\\rtf|^PK\p{Cc}|(?:\0[^\0]*){8}/u.test(text.slice(0, 4_096)))
    throw new Error(
      `This seems to be ${kindOfText(text) ?? 'rich text'}. Save it as Markdown, text, JSON or CSV.`,
    );
  const { entries, notes } = isBlank(text)
    ? { entries: [], notes: [] }
    : readerOf(name)(text.replaceAll('\0', ''));
  if (entries.length === 0) throw new Error('There is nothing in it to add.');
  return { entries: entries.flatMap(withinLimits), notes };
}

function readerOf(name: string): (text: string) => Reading {
  const ending = extname(name).toLowerCase();
  if (['.csv', '.tsv'].includes(ending)) return readCsv;
  if (['.json', '.jsonl', '.ndjson'].includes(ending)) return readJson;
  // Excel's "Unicode text" is a table that ends in .txt.
  return (text) => (ending === '.txt' && hasTabbedHeader(text) ? readCsv(text) : readProse(text));
}

function hasTabbedHeader(text: string): boolean {
  const headers = text.split('\n', 10).map((line) => findFields(line.split('\t')));
  return headers.some(({ question, answer }) => question >= 0 && answer >= 0 && question !== answer);
}

function readProse(text: string): Reading {
  const [matter = '', fields = ''] = /^---\n(\w+:.*?)\n---\n/s.exec(text) ?? [];
  const body = text.slice(matter.length).trim();
  const title = /^title: *["']?(.+?)["']? *$/m.exec(fields)?.[1] ?? /^# +(.+)/.exec(body)?.[1];
  return { entries: body ? [{ title: title?.trim(), text: body }] : [], notes: [] };
}

function readJson(text: string): Reading {
  const value = decodeJsonLines(text);
  if (isTooDeep(value)) throw new Error(`It is nested more than ${MAX_JSON_DEPTH} deep.`);
  if (looksLikeSession(value) && ('appName' in value || 'app_name' in value))
    throw new Error('This seems to be an ADK session, which "recado import" takes.');
  const entries = entriesOf(value);
  const unanswered = entries.filter((entry) => entry.title && isBlank(entry.text)).length;
  return {
    entries: entries.filter((entry) => !isBlank(entry.text)),
    notes: unanswered > 0 ? [`left out ${unanswered} with no answer`] : [],
  };
}

/** An object that is no question with its answer gives its lists' entries, and one of its other fields. */
function entriesOf(value: unknown): Entry[] {
  if (Array.isArray(value)) return value.flatMap(entriesOf);
  if (!isJsonObject(value)) return [{ text: describe(value) }];
  const fields = Object.entries(value);
  const { question, answer } = findFields(Object.keys(value));
  const [title, body] = [fields[question]?.[1], fields[answer]?.[1]];
  const lists = fields.map(([, field]) => field).filter(isList);
  const isAnswer =
    typeof title === 'string' ? answer >= 0 && !isList(body) : typeof body === 'string' && lists.length === 0;
  if (isAnswer) return [{ title: describe(title).trim() || undefined, text: describe(body).trim() }];
  if (fields.every(([name]) => name.trim().endsWith('?')))
    return fields.map(([name, said]) => ({ title: name.trim(), text: describe(said).trim() }));

  const rest = fields.filter(([, field]) => !isList(field));
  return [{ text: describe(Object.fromEntries(rest)) }, ...lists.flatMap(entriesOf)];
}

const isList = (field: unknown): boolean => Array.isArray(field) && field.some(isJsonObject);

function withinLimits({ title, text }: Entry): Entry[] {
  const whole = title && title.length > MAX.title ? `${title}\n${text}` : text;
  const parts = whole.length > MAX.text ? chunk(whole, MAX.text / 2) : [whole];
  return parts.map((part) => ({ title: title && cut(title, MAX.title), text: part }));
}
