// A stored app's own API keys. Only their hashes are kept.
import { hash, randomBytes, randomUUID } from 'node:crypto';
import { Refusal } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { changeApp, requireStored } from './store.ts';

export const APP_KEY_PREFIX = 'rck_';
const MAX_KEYS = 20;

export const hashOfKey = (key: string): string => hash('sha256', key);

export async function addKey(context: ServiceContext, app: string): Promise<{ id: string; key: string }> {
  const id = randomUUID();
  const key = APP_KEY_PREFIX + randomBytes(32).toString('base64url');
  await changeApp(context, app, async (_tx, found) => {
    const row = requireStored(found, app);
    if (row.keys.length >= MAX_KEYS)
      throw new Refusal('app-conflict', `An app may have ${MAX_KEYS} keys. Delete one first.`);
    return { ...row, keys: [...row.keys, { id, hash: hashOfKey(key), createdAt: Date.now() }] };
  });
  return { id, key };
}

export async function removeKey(context: ServiceContext, app: string, id: string): Promise<void> {
  await changeApp(context, app, async (_tx, found) => {
    const row = requireStored(found, app);
    return { ...row, keys: row.keys.filter((key) => key.id !== id) };
  });
  context.bus.notify('access', 'all', {});
}
