import { Apps, SecretKeys, StartupError, Templates } from '@recado/platform';
import type { Config } from '@recado/sdk';
import { TemplatedApp } from '../config/schema.ts';
import type { Settings } from '../config/settings.ts';

/** The process's registry. It has only the config's apps until it is connected. */
export const appsIn = (
  { apps, templates = {} }: Config,
  { RECADO_SECRET_KEY }: Pick<Settings, 'RECADO_SECRET_KEY'>,
): Apps => new Apps(apps, new Templates(templates, TemplatedApp, new SecretKeys(RECADO_SECRET_KEY)));

export function requireSecretKey({ templates }: Apps): void {
  const [name] = [...templates.descriptions].find(([, { secretPaths }]) => secretPaths.length > 0) ?? [];
  if (name && !templates.keys.currentId)
    throw new StartupError(
      `The template "${name}" has secret settings, so RECADO_SECRET_KEY must be set. Make one with: openssl rand -hex 32`,
    );
}
