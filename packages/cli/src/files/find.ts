import { readdirSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { CONVERTERS } from '@recado/readers/convert/converters';
import { fileExtension } from '@recado/readers/file-types';
import { TEXT_EXTENSIONS } from '@recado/readers/knowledge';
import { globSync } from 'tinyglobby';

export interface Found {
  /** Relative to the folder that was searched, with "/" on every system. */
  files: string[];
  /** Files with an extension that no reader supports. */
  others: string[];
  /** Folders that could not be listed and links that lead nowhere, by their whole path. */
  closed: { path: string; error: unknown }[];
}

const MAX_FILES = 10_000;
const EXTENSIONS = new Set([...TEXT_EXTENSIONS, ...Object.keys(CONVERTERS)]);
/** Word and Excel keep such a file beside one that is open. */
const LOCK_FILE = /^~\$/;

/** Hidden files are passed over. */
export function findFiles(pattern: string, folder: string): Found {
  const closed: Found['closed'] = [];
  // The glob library silently skips unreadable folders and broken links, so its file system calls record their errors.
  const recordingErrors = <Look extends (path: string, ...rest: never[]) => unknown>(look: Look): Look =>
    ((path, ...rest) => {
      try {
        return look(path, ...rest);
      } catch (error) {
        closed.push({ path: resolve(path), error });
        throw error;
      }
    }) as Look;
  const fs = { readdirSync: recordingErrors(readdirSync), realpathSync: recordingErrors(realpathSync) };

  const all = globSync(pattern, { cwd: folder, ignore: '**/node_modules', fs })
    .filter((file) => !LOCK_FILE.test(basename(file)))
    .sort();
  const files = all.filter((file) => EXTENSIONS.has(fileExtension(file)));
  if (files.length > MAX_FILES)
    throw new Error(`More than ${MAX_FILES} files are in ${resolve(folder, pattern)}. Name fewer at once.`);
  return { files, others: all.filter((file) => !EXTENSIONS.has(fileExtension(file))), closed };
}
