import { keyOf } from '@recado/contracts';

const MAX_CHARS = 64;
const HASH_CHARS = 8;

/** A tool name that every provider takes. One that had to change ends in a hash, so that no two become one. */
export function portableName(name: string): string {
  const allowed = name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
  if (allowed === name && name.length <= MAX_CHARS) return name;
  return `${allowed.slice(0, MAX_CHARS - HASH_CHARS - 1)}_${keyOf(name).slice(0, HASH_CHARS)}`;
}

/** A name with no provider in front, or one of Google's own resource names. */
const GOOGLE_NAME = /^([^/:]+$|(models|tunedModels|publishers|projects)\/)/;

/** A name that no other provider claims goes to Google, unless it was plainly meant for someone else. */
export function checkGoogleName(name: string, choices: string): void {
  if (GOOGLE_NAME.test(name)) return;
  throw new Error(`The model ${name} names a provider that is not known. Use ${choices}.`);
}
