// Schemas that the channels' settings share. An error message is printed after the setting's name, never with its value.
import { isJsonObject } from '@recado/contracts';
import { z } from 'zod';

export const Setting = z.string('is not set, and ingest needs it');

export const Token = Setting.regex(/^[!-~]+$/, 'must hold no spaces, and only ASCII');

export const HttpUrl = Setting.refine(
  (url) => /^https?:\/\/[^/@]+(\/|$)/i.test(url) && URL.canParse(url),
  'must be an http:// or https:// address, with no user or password',
);

/** An address that paths are added to. */
export const Root = HttpUrl.transform((url) => url.replace(/\/+$/, ''));

/** Calls `open`, which parses the settings. If they are wrong, the error names each by this path. */
export async function withSettings<T>(
  path: string[],
  config: unknown,
  open: (trimmed: unknown) => T | Promise<T>,
): Promise<T> {
  try {
    return await open(withoutBlanks(config));
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const faults = error.issues.map((issue) => `${[...path, ...issue.path].join('.')} ${issue.message}`);
    throw new Error(faults.join('; '));
  }
}

/** Trims each setting, since a secret read from a file ends in a line break. An empty setting counts as unset. */
function withoutBlanks(setting: unknown): unknown {
  if (typeof setting === 'boolean') return setting;
  if (!isJsonObject(setting)) return String(setting ?? '').trim() || undefined;
  return Object.fromEntries(Object.entries(setting).map(([key, value]) => [key, withoutBlanks(value)]));
}
