import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Converter } from '@recado/readers/convert/converter';
import { fileNameIn, isFrom, readDocuments } from '@recado/readers/documents';
import { type Entry, shortList } from '@recado/readers/fields';
import { checkEncoding } from '@recado/readers/text';
import type { Client } from '@recado/sdk/client';
import { readSettings } from '../config/settings.ts';
import { findFiles } from '../files/find.ts';
import { withProgress } from '../terminal/progress.ts';
import { inert } from '../terminal/render.ts';
import { clientFor, firstApp } from './client.ts';
import { counted, eachFile, refuse } from './each-file.ts';

interface Base {
  client: Client;
  path: string;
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
  const given = paths.flatMap((path) => lookAt(path, (options.name ?? basename(resolve(path))).normalize()));
  const names = new Map(given.flatMap(({ files }) => files));
  const twice = [...names.values()].sort().find((name, place, sorted) => name === sorted[place + 1]);
  if (twice)
    throw new Error(
      `Two files would be named "${twice}", and one would replace the other. Add each alone, with its own --name.`,
    );

  const base = await connectToBase(options.app);
  const converter = new Converter();
  await eachFile([...names.keys()], async (path) => {
    const name = names.get(path) as string;
    const { documents, warnings } = await readDocuments({ path, name }, converter, options.encoding);
    const held = (await idsStartingWith(base, name)).filter((id) => isFrom(name, id));
    const removed = await replace(base, name, held, documents);
    const summary = `${counted(documents.size, 'entry', 'entries')}${removed > 0 ? `, ${removed} removed` : ''}`;
    return [summary, ...warnings].join('; ');
  }).finally(() => converter.close());

  const added = new Set(names.values());
  for (const { path, prefix } of given) {
    const held = new Set(prefix ? (await idsStartingWith(base, prefix)).map(fileNameIn) : []);
    const gone = shortList([...held].filter((name) => !added.has(name)));
    if (gone) console.log(inert(`${path}: no longer here, and kept until you remove them: ${gone}`));
  }
}

/** A file in a folder is named by the folder's name and its path from there. */
function lookAt(path: string, name: string): Given[] {
  try {
    if (!statSync(path).isDirectory()) return [{ path, files: [[path, name]] }];
    const { files, others, closed } = findFiles('**', path);
    for (const folder of closed) refuse(folder.path, folder.error);
    if (others.length > 0) console.log(inert(`${path}: left out ${shortList(others)}`));
    if (files.length === 0) throw new Error('There is nothing in it to add.');
    const prefix = name.replace(/\/?$/, '/');
    return [{ path, prefix, files: files.map((file) => [join(path, file), prefix + file.normalize()]) }];
  } catch (error) {
    refuse(path, error);
    return [];
  }
}

export async function removeKnowledge(names: string[], options: { app?: string }): Promise<void> {
  const base = await connectToBase(options.app);
  await eachFile(names, async (given) => {
    const name = given.normalize();
    const ids = await idsStartingWith(base, name);
    const own = ids.filter((id) => isFrom(name, id));
    const isFolder = own.length === 0 && name.endsWith('/');
    const removed = await replace(base, name, isFolder ? ids : own, new Map());
    if (removed === 0) throw new Error('The knowledge base has nothing of this name.');
    return `${counted(removed, 'entry', 'entries')} removed`;
  });
}

async function connectToBase(app: string | undefined): Promise<Base> {
  const settings = readSettings(process.env);
  return {
    client: clientFor(settings),
    path: `/v1/apps/${encodeURIComponent(app ?? (await firstApp(settings)))}`,
  };
}

async function idsStartingWith({ client, path }: Base, prefix: string): Promise<string[]> {
  const { documents } = await client.json<{ documents: { docId: string }[] }>(
    'GET',
    `${path}/documents?prefix=${encodeURIComponent(prefix)}`,
  );
  return documents.map(({ docId }) => docId);
}

/** Adds the new entries before it removes the old, so that searches never miss both. Returns how many it removed. */
async function replace(
  { client, path }: Base,
  name: string,
  before: string[],
  documents: Map<string, Entry>,
): Promise<number> {
  const held = new Set(before);
  const fresh = [...documents.keys()].filter((id) => id === name || !held.has(id));
  const stale = [...held].filter((id) => !documents.has(id));

  await withProgress(name, [...fresh, ...stale], (id) =>
    client.json(
      documents.has(id) ? 'PUT' : 'DELETE',
      `${path}/knowledge/${encodeURIComponent(id)}`,
      documents.get(id),
    ),
  );
  return stale.length;
}
