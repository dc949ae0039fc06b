// The app's own modules, which must be read again when they change. Packages are loaded once.
import { createRequire } from 'node:module';
import { dirname, extname, isAbsolute, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Jiti, JitiOptions } from 'jiti';
import type { CreateLoader } from '../config/load.ts';

const require = createRequire(import.meta.url);
const RECADO = dirname(fileURLToPath(import.meta.url)) + sep;

const isOwn = (path: string): boolean =>
  isAbsolute(path) && !path.split(/[\\/]/).includes('node_modules') && !path.startsWith(RECADO);

/** The app's modules that were loaded, or failed to load, since `uncacheOwnModules`. */
export const ownModules = (): string[] =>
  Object.keys(require.cache).filter((path) => isOwn(path) && extname(path) !== '.node');

export function uncacheOwnModules(): void {
  for (const path of ownModules()) delete require.cache[path];
}

/**
 * jiti lets Node import JavaScript, and compiles it only if that fails. Node caches ES modules for good, so this
 * loader makes Node's import fail. That needs jiti's internal entry point, which is why its version is pinned.
 */
export const createUncachedLoader: CreateLoader = (file, options) => {
  const inner = join(dirname(require.resolve('jiti/package.json')), 'dist');
  const createJiti: (file: string, options: JitiOptions, host: object) => Jiti = require(
    join(inner, 'jiti.cjs'),
  );
  const transform: JitiOptions['transform'] = (source) => require(join(inner, 'babel.cjs'))(source);
  return createJiti(
    file,
    { ...options, transform },
    {
      createRequire,
      onError(error: unknown): never {
        throw error;
      },
      async nativeImport(id: string): Promise<unknown> {
        const path = id.startsWith('file:') ? fileURLToPath(id) : id;
        if (isOwn(path) && /\.[cm]?js$/.test(path)) throw new Error('This module is for jiti to compile');
        return import(id);
      },
    },
  );
};
