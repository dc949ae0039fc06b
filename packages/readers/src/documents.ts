import { readFile, stat } from 'node:fs/promises';
import { Id, keyOf } from '@recado/contracts';
import { chunk, cut } from '@recado/text';
import type { Converter } from './convert/converter.ts';
import { CONVERTERS } from './convert/converters.ts';
import type { Entry } from './fields.ts';
import { fileExtension, MAX_FILE_MIB } from './file-types.ts';
import { readKnowledge } from './knowledge.ts';

interface KnowledgeFile {
  path: string;
  /** What the knowledge base calls it. */
  name: string;
}

/** The limits of one document in the API. */
const MAX = { title: 1_000, text: 1_000_000 };
const HASH_CHARS = 12;
const ENTRY_SUFFIX = new RegExp(`#[\\da-f]{${HASH_CHARS}}$`);

export async function readDocuments(
  { path, name }: KnowledgeFile,
  converter: Converter,
  encoding?: string,
): Promise<{ documents: Map<string, Entry>; warnings: string[] }> {
  if ((await stat(path)).size > MAX_FILE_MIB * 2 ** 20)
    throw new Error(`A file may hold at most ${MAX_FILE_MIB} MiB.`);
  const bytes = await readFile(path);
  const extension = fileExtension(path);
  const { entries, warnings } =
    extension in CONVERTERS
      ? await converter.convert({ extension, name, bytes, encoding })
      : readKnowledge(path, bytes, encoding);
  return { documents: toDocuments(name, entries), warnings };
}

/** Returns the documents by id. With several entries, each id holds a content hash, so unchanged ones are not embedded again. */
export function toDocuments(name: string, whole: Entry[]): Map<string, Entry> {
  const entries = whole.flatMap(withinLimits);
  if (entries[0] === undefined) throw new Error('There is nothing in it to add.');
  const idOf = ({ title = '', text }: Entry): string =>
    entries.length === 1 ? name : `${name}#${keyOf(title, text).slice(0, HASH_CHARS)}`;
  const [fault] = Id.safeParse(idOf(entries[0])).error?.issues ?? [];
  if (fault) throw new Error(`The ids made from its name ${fault.message}. Rename it.`);
  return new Map(entries.map((entry) => [idOf(entry), entry]));
}

export const fileNameIn = (docId: string): string => docId.replace(ENTRY_SUFFIX, '');

export const isFrom = (name: string, docId: string): boolean => docId === name || fileNameIn(docId) === name;

function withinLimits({ title, text }: Entry): Entry[] {
  const whole = title && title.length > MAX.title ? `${title}\n${text}` : text;
  const parts = whole.length > MAX.text ? chunk(whole, MAX.text / 2) : [whole];
  return parts.map((part) => ({ title: title && cut(title, MAX.title), text: part }));
}
