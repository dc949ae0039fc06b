// Reads a text file as the entries of a knowledge base. The file's extension selects the reader.
import {
  decodeJsonLines,
  isJsonObject,
  isTooDeep,
  looksLikeSession,
  MAX_JSON_DEPTH,
} from '@recado/contracts';
import { describe, isBlank } from '@recado/text';
import { readCsv } from './csv.ts';
import { type Entry, findFields, type Reading } from './fields.ts';
import { fileExtension } from './file-types.ts';
import { readProse, visibleMarkdown, visibleMdx } from './prose.ts';
import { decodeText } from './text.ts';

const READERS: Record<string, (text: string) => Reading> = {
  '.csv': readCsv,
  '.tsv': readCsv,
  '.json': readJson,
  '.jsonl': readJson,
  '.ndjson': readJson,
  '.md': (text) => readProse(text, visibleMarkdown),
  '.markdown': (text) => readProse(text, visibleMarkdown),
  '.mdx': (text) => readProse(text, visibleMdx),
  // Excel's "Unicode text" is a table that ends in .txt.
  '.txt': (text) => (hasTabbedHeader(text) ? readCsv(text) : readProse(text)),
  '.rst': readProse,
  '.adoc': readProse,
};
export const TEXT_EXTENSIONS = Object.keys(READERS);

export function readKnowledge(file: string, bytes: Buffer, encoding?: string): Reading {
  const { text, warnings } = decodeText(bytes, encoding);
  if (isBlank(text)) return { entries: [], warnings };
  const reading = (READERS[fileExtension(file)] ?? readProse)(text);
  return { entries: reading.entries, warnings: [...warnings, ...reading.warnings] };
}

function hasTabbedHeader(text: string): boolean {
  const headers = text.split('\n', 10).map((line) => findFields(line.split('\t')));
  return headers.some(({ question, answer }) => question >= 0 && answer >= 0 && question !== answer);
}

function readJson(text: string): Reading {
  const value = decodeJsonLines(text);
  if (isTooDeep(value)) throw new Error(`It is nested more than ${MAX_JSON_DEPTH} deep.`);
  if (looksLikeSession(value) && ('appName' in value || 'app_name' in value))
    throw new Error('This seems to be an ADK session, which "recado import" takes.');
  const entries = toEntries(value);
  const unanswered = entries.filter((entry) => entry.title && isBlank(entry.text)).length;
  return {
    entries: entries.filter((entry) => !isBlank(entry.text)),
    warnings: unanswered > 0 ? [`left out ${unanswered} with no answer`] : [],
  };
}

/** A question with its answer is one entry. Any other object gives one entry for its plain fields, plus those of its lists. */
function toEntries(value: unknown): Entry[] {
  if (Array.isArray(value)) return value.flatMap(toEntries);
  if (!isJsonObject(value)) return [{ text: describe(value) }];
  const fields = Object.entries(value);
  const { question, answer } = findFields(Object.keys(value));
  const title = fields[question]?.[1];
  const body = fields[answer]?.[1];
  const lists = fields.map(([, field]) => field).filter(isList);
  const isAnswer =
    typeof title === 'string' ? answer >= 0 && !isList(body) : typeof body === 'string' && lists.length === 0;
  if (isAnswer) return [{ title: describe(title).trim() || undefined, text: describe(body).trim() }];
  if (fields.every(([name]) => name.trim().endsWith('?')))
    return fields.map(([name, said]) => ({ title: name.trim(), text: describe(said).trim() }));

  const rest = fields.filter(([, field]) => !isList(field));
  return [{ text: describe(Object.fromEntries(rest)) }, ...lists.flatMap(toEntries)];
}

const isList = (field: unknown): boolean => Array.isArray(field) && field.some(isJsonObject);
