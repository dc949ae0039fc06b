import { keyOf } from '@recado/contracts';

const MAX_CHARS = 64;
const HASH_CHARS = 8;

/** Makes a tool name that every provider accepts. A changed name ends in a hash, so that two names never collide. */
export function portableName(name: string): string {
  const allowed = name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
  if (allowed === name && name.length <= MAX_CHARS) return name;
  return `${allowed.slice(0, MAX_CHARS - HASH_CHARS - 1)}_${keyOf(name).slice(0, HASH_CHARS)}`;
}
