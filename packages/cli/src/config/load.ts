import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { StartupError } from '@recado/platform/lifecycle';
import * as sdk from '@recado/sdk';
import { messageOf } from '@recado/text';
import type { Jiti, JitiOptions } from 'jiti';
import * as zod from 'zod';
import { ConfigSchema } from './schema.ts';

export const USUAL_NAMES = ['recado.config.ts', 'recado.config.js', 'recado.config.mjs'];

/** Takes the place of jiti's own `createJiti`. */
export type CreateLoader = (file: string, options: JitiOptions) => Jiti;

/** Returns undefined if no config file is named and none has a usual name. */
export async function findConfig(
  named: string | undefined,
  createLoader?: CreateLoader,
): Promise<sdk.Config | undefined> {
  if (named && !existsSync(named))
    throw new StartupError(`RECADO_CONFIG names ${named}, which does not exist.`);
  const file = named ?? USUAL_NAMES.find((name) => existsSync(name));
  if (!file) return undefined;

  const exported = await importDefault(resolve(file), createLoader).catch((error: unknown) => {
    throw new StartupError(`Cannot load ${file}: ${messageOf(error)}`);
  });
  return parseConfig(exported, file);
}

export async function loadConfig(
  named: string | undefined,
  createLoader?: CreateLoader,
): Promise<sdk.Config> {
  const config = await findConfig(named, createLoader);
  if (config) return config;
  throw new StartupError(
    'There is no recado.config.ts (or .js, .mjs) here. Run "recado init", or set RECADO_CONFIG.',
  );
}

export function parseConfig(exported: unknown, name: string): sdk.Config {
  const parsed = ConfigSchema.safeParse(exported);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'its default export'}: ${message}`,
  );
  throw new StartupError(`${name} is not a valid config. ${faults.join('; ')}`);
}

/** A config can import `recado` and `zod` wherever it is, even where nothing is installed. */
async function importDefault(file: string, createLoader?: CreateLoader): Promise<unknown> {
  const create = createLoader ?? (await import('jiti')).createJiti;
  const virtualModules = { recado: sdk, ...(!canResolve('zod', file) && { zod }) };
  return create(file, { virtualModules }).import(file, { default: true });
}

function canResolve(name: string, from: string): boolean {
  try {
    return Boolean(createRequire(from).resolve(name));
  } catch {
    return false;
  }
}
