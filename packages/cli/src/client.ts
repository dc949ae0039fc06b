// Commands that act on data are HTTP clients of a running Recado, so they work however it runs.
import { StartupError } from '@recado/platform/lifecycle';
import { type Client, openClient } from '@recado/sdk/client';
import { findConfig } from './config/load.ts';
import { readSettings, type Settings } from './config/settings.ts';

export const apiUrl = ({ RECADO_URL, PORT }: Settings): string => RECADO_URL ?? `http://127.0.0.1:${PORT}`;

export function apiClient(): Client {
  const settings = readSettings(process.env);
  return openClient({ url: apiUrl(settings), key: settings.RECADO_API_KEYS[0] });
}

export function adminClient(): Client {
  const settings = readSettings(process.env);
  return openClient({ url: apiUrl(settings), key: settings.RECADO_ADMIN_KEY });
}

/** The app of a command that names none. */
export async function firstApp(): Promise<string> {
  const config = await findConfig(readSettings(process.env).RECADO_CONFIG);
  const [app] = Object.keys(config?.apps ?? {});
  if (!app) throw new StartupError('There is no config here to take an app from. Name one with --app.');
  return app;
}
