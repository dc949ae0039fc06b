import { StartupError } from '@recado/platform';
import { Client } from '@recado/sdk/client';
import { findConfig } from '../config/load.ts';
import { readSettings, type Settings } from '../config/settings.ts';

/** Commands that act on data are HTTP clients of a running Recado, so they work in both modes. */
export function clientFor({ RECADO_URL, PORT, RECADO_API_KEYS }: Settings): Client {
  return new Client({ url: RECADO_URL ?? `http://127.0.0.1:${PORT}`, key: RECADO_API_KEYS[0] });
}

export function adminClient(): Client {
  const settings = readSettings(process.env);
  const { RECADO_ADMIN_KEY: key } = settings;
  return clientFor({ ...settings, RECADO_API_KEYS: key ? [key] : [] });
}

export async function firstApp({ RECADO_CONFIG }: Settings): Promise<string> {
  const [app] = Object.keys((await findConfig(RECADO_CONFIG))?.apps ?? {});
  if (!app) throw new StartupError('There is no config here to take an app from. Name one with --app.');
  return app;
}
