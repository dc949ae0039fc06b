import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { keyOf } from '@recado/contracts';
import type { Client } from '@recado/sdk/client';
import { readSettings } from '../config/settings.ts';
import type { Entry } from '../files/fields.ts';
import { readKnowledge } from '../files/knowledge.ts';
import { withProgress } from '../terminal/progress.ts';
import { clientFor, firstApp } from './client.ts';
import { counted, eachFile } from './each-file.ts';

const MAX_FILE_MIB = 128;
const HASH_CHARS = 12;
const ENTRY_SUFFIX = new RegExp(`^(#[\\da-f]{${HASH_CHARS}})?$`);

interface Base {
  client: Client;
  path: string;
}

export async function addKnowledge(files: string[], options: { app?: string; name?: string }): Promise<void> {
  const nameOf = (file: string): string => options.name ?? basename(file).normalize();
  const twice = [...new Set(files)].map(nameOf).find((name, place, names) => names.indexOf(name) !== place);
  if (twice)
    throw new Error(
      `Two files would be named "${twice}", and one would replace the other. Add each alone, with its own --name.`,
    );

  const base = await baseOf(options.app);
  await eachFile(files, async (file) => {
    if ((await stat(file)).size > MAX_FILE_MIB * 2 ** 20)
      throw new Error(`A file may hold at most ${MAX_FILE_MIB} MiB.`);
    const { entries, notes } = readKnowledge(file, await readFile(file));
    const documents = documentsOf(nameOf(file), entries);
    const removed = await replace(base, nameOf(file), documents);
    const summary = `${counted(documents.size, 'entry', 'entries')}${removed > 0 ? `, ${removed} removed` : ''}`;
    return [summary, ...notes].join('; ');
  });
}

export async function removeKnowledge(names: string[], options: { app?: string }): Promise<void> {
  const base = await baseOf(options.app);
  await eachFile(names, async (name) => {
    const removed = await replace(base, name.normalize(), new Map());
    if (removed === 0) throw new Error('The knowledge base has nothing of this name.');
    return `${counted(removed, 'entry', 'entries')} removed`;
  });
}

async function baseOf(app: string | undefined): Promise<Base> {
  const settings = readSettings(process.env);
  return {
    client: clientFor(settings),
    path: `/v1/apps/${encodeURIComponent(app ?? (await firstApp(settings)))}`,
  };
}

/** By id. An entry among several is named by its content, so one that has not changed is not embedded again. */
function documentsOf(name: string, entries: Entry[]): Map<string, Entry> {
  const idOf = ({ title = '', text }: Entry): string =>
    entries.length === 1 ? name : `${name}#${keyOf(title, text).slice(0, HASH_CHARS)}`;
  return new Map(entries.map((entry) => [idOf(entry), entry]));
}

/** Adds before it removes, so that no question goes unanswered meanwhile. Returns how many it removed. */
async function replace({ client, path }: Base, name: string, documents: Map<string, Entry>): Promise<number> {
  const listed = await client.json<{ documents: { docId: string }[] }>(
    'GET',
    `${path}/documents?prefix=${encodeURIComponent(name)}`,
  );
  const held = new Set(
    listed.documents.map(({ docId }) => docId).filter((id) => ENTRY_SUFFIX.test(id.slice(name.length))),
  );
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
