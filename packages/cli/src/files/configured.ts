// The documents of a config's `knowledgeFiles`. A file is named by its path from the config's folder.
import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { Converter } from '@recado/readers/convert/converter';
import { isFrom, readDocuments } from '@recado/readers/documents';
import { shortList } from '@recado/readers/fields';
import type { KnowledgeDocument } from '@recado/sdk';
import { describeFileError } from './errors.ts';
import { type Found, findFiles } from './find.ts';

export interface ConfiguredFiles {
  documents: KnowledgeDocument[];
  /** Whether a document came from a file or folder that cannot be read now, and so must stay as it is. */
  isUnread(docId: string): boolean;
  warnings: string[];
}

export async function readConfiguredFiles(entries: string[], folder: string): Promise<ConfiguredFiles> {
  const nameOf = (path: string): string =>
    relative(folder, resolve(folder, path)).replaceAll(sep, '/').normalize();
  const documents: KnowledgeDocument[] = [];
  const warnings: string[] = [];
  const unread: string[] = [];
  const refuse = (name: string, error: unknown): void => {
    unread.push(name);
    warnings.push(`${name}: ${describeFileError(error)} What it held before is kept.`);
  };

  const paths = new Map<string, string>();
  for (const entry of entries) {
    const { files, others, closed } = expandEntry(entry, folder);
    for (const file of files) paths.set(nameOf(file), resolve(folder, file));
    for (const { path, error } of closed) refuse(nameOf(path), error);
    if (others.length > 0) warnings.push(`${entry}: left out ${shortList(others.map(nameOf))}`);
    if (files.length + others.length + closed.length === 0) warnings.push(`${entry}: no file matches`);
  }

  const converter = new Converter();
  for (const [name, path] of paths) {
    try {
      const read = await readDocuments({ name, path }, converter);
      for (const [id, entry] of read.documents) documents.push({ id, ...entry });
      if (read.warnings.length > 0) warnings.push(`${name}: ${read.warnings.join('; ')}`);
    } catch (error) {
      refuse(name, error);
    }
  }
  await converter.close();
  return {
    documents,
    warnings: [...new Set(warnings)],
    isUnread: (docId) => unread.some((name) => isFrom(name, docId) || docId.startsWith(`${name}/`)),
  };
}

/** An existing path is taken literally, even if it looks like a pattern, as "Terms [2027].pdf" does. */
export function expandEntry(entry: string, folder: string): Found {
  const path = resolve(folder, entry);
  try {
    if (!statSync(path).isDirectory()) return { files: [path], others: [], closed: [] };
  } catch (error) {
    return /[*?{[]/.test(entry)
      ? findFiles(entry, folder)
      : { files: [], others: [], closed: [{ path, error }] };
  }
  const { files, others, closed } = findFiles('**', path);
  const inside = (file: string): string => resolve(path, file);
  return { files: files.map(inside), others: others.map(inside), closed };
}
