import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Converter } from '@recado/readers/convert/converter';
import { fileNameIn, isFrom, readDocuments } from '@recado/readers/documents';
import { type Entry, shortList } from '@recado/readers/fields';
import { checkEncoding } from '@recado/readers/text';
import { apiClient, firstApp } from '../client.ts';
import { findFiles } from '../files/find.ts';
import { withProgress } from '../terminal/progress.ts';
import { counted, printable } from '../terminal/text.ts';
import { eachFile, refuse } from './each-file.ts';

/** One app's knowledge base. */
interface KnowledgeBase {
  list(prefix: string): Promise<string[]>;
  /** Deletes the document if there is no `entry`. */
  set(id: string, entry?: Entry): Promise<void>;
}

/** A file or a folder that the command was given. */
interface Given {
  path: string;
  /** What the names of a folder's files begin with. */
  prefix?: string;
  /** Each file's path, and its name in the knowledge base. */
  files: [string, string][];
}

export async function addKnowledge(
  paths: string[],
  options: { app?: string; name?: string; encoding?: string },
): Promise<void> {
  checkEncoding(options.encoding);
  const given = paths.flatMap((path) =>
    listFiles(path, (options.name ?? basename(resolve(path))).normalize()),
  );
  const names = new Map(given.flatMap(({ files }) => files));
  const twice = [...names.values()].sort().find((name, place, sorted) => name === sorted[place + 1]);
  if (twice)
    throw new Error(
      `Two files would be named "${twice}", and one would replace the other. Add each alone, with its own --name.`,
    );

  const base = await openKnowledge(options.app);
  const converter = new Converter();
  await eachFile([...names.keys()], async (path) => {
    const name = names.get(path) as string;
    const { documents, warnings } = await readDocuments({ path, name }, converter, options.encoding);
    const held = (await base.list(name)).filter((id) => isFrom(name, id));
    const removed = await replace(base, name, held, documents);
    const summary = `${counted(documents.size, 'entry', 'entries')}${removed > 0 ? `, ${removed} removed` : ''}`;
    return [summary, ...warnings].join('; ');
  }).finally(() => converter.close());

  const added = new Set(names.values());
  for (const { path, prefix } of given) {
    const held = new Set(prefix ? (await base.list(prefix)).map(fileNameIn) : []);
    const gone = shortList([...held].filter((name) => !added.has(name)));
    if (gone) console.log(printable(`${path}: no longer here, and kept until you remove them: ${gone}`));
  }
}

/** A file in a folder is named by the folder's name and its path from there. */
function listFiles(path: string, name: string): Given[] {
  try {
    if (!statSync(path).isDirectory()) return [{ path, files: [[path, name]] }];
    const { files, others, closed } = findFiles('**', path);
    for (const folder of closed) refuse(folder.path, folder.error);
    if (others.length > 0) console.log(printable(`${path}: left out ${shortList(others)}`));
    if (files.length === 0) throw new Error('There is nothing in it to add.');
    const prefix = name.replace(/\/?$/, '/');
    return [{ path, prefix, files: files.map((file) => [join(path, file), prefix + file.normalize()]) }];
  } catch (error) {
    refuse(path, error);
    return [];
  }
}

export async function removeKnowledge(names: string[], options: { app?: string }): Promise<void> {
  const base = await openKnowledge(options.app);
  await eachFile(names, async (given) => {
    const name = given.normalize();
    const ids = await base.list(name);
    const own = ids.filter((id) => isFrom(name, id));
    const isFolder = own.length === 0 && name.endsWith('/');
    const removed = await replace(base, name, isFolder ? ids : own, new Map());
    if (removed === 0) throw new Error('The knowledge base has nothing of this name.');
    return `${counted(removed, 'entry', 'entries')} removed`;
  });
}

async function openKnowledge(named: string | undefined): Promise<KnowledgeBase> {
  const app = named ?? (await firstApp());
  const { knowledge } = apiClient();
  return {
    list: (prefix) => knowledge.list(app, prefix),
    set: (id, entry) => (entry ? knowledge.put(app, id, entry) : knowledge.delete(app, id)),
  };
}

/** Adds the new entries before it removes the old, so that searches never miss both. Returns how many it removed. */
async function replace(
  base: KnowledgeBase,
  name: string,
  before: string[],
  documents: Map<string, Entry>,
): Promise<number> {
  const held = new Set(before);
  const fresh = [...documents.keys()].filter((id) => id === name || !held.has(id));
  const stale = [...held].filter((id) => !documents.has(id));

  await withProgress(name, [...fresh, ...stale], (id) => base.set(id, documents.get(id)));
  return stale.length;
}
