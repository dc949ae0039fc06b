import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { StartupError } from '@recado/platform/lifecycle';
import * as sdk from '@recado/sdk';
import { messageOf } from '@recado/text';
import * as zod from 'zod';
import { ConfigSchema } from './schema.ts';

export const USUAL_NAMES = ['recado.config.ts', 'recado.config.js', 'recado.config.mjs'];

/** Gives nothing if no config is named and none has a usual name. */
export async function findConfig(named: string | undefined): Promise<sdk.Config | undefined> {
  if (named && !existsSync(named))
    throw new StartupError(`RECADO_CONFIG names ${named}, which does not exist.`);
  const file = named ?? USUAL_NAMES.find((name) => existsSync(name));
  if (!file) return undefined;

  const exported = await importDefault(resolve(file)).catch((error: unknown) => {
    throw new StartupError(`Cannot load ${file}: ${messageOf(error)}`);
  });
  const parsed = ConfigSchema.safeParse(exported);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'its default export'}: ${message}`,
  );
  throw new StartupError(`${file} is not a valid config. ${faults.join('; ')}`);
}

export async function loadConfig(named: string | undefined): Promise<sdk.Config> {
  const config = await findConfig(named);
  if (config) return config;
  throw new StartupError(
    'There is no recado.config.ts (or .js, .mjs) here. Run "recado init", or set RECADO_CONFIG.',
  );
}

/** A config can import `recado` and `zod` wherever it is, even where nothing is installed. */
async function importDefault(file: string): Promise<unknown> {
  const { createJiti } = await import('jiti');
  const virtualModules = { recado: sdk, ...(!canResolve('zod', file) && { zod }) };
  return createJiti(file, { virtualModules }).import(file, { default: true });
}

function canResolve(name: string, from: string): boolean {
  try {
    return Boolean(createRequire(from).resolve(name));
  } catch {
    return false;
  }
}
