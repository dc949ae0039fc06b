import { readSettings, StartupError } from '@recado/platform';
import { findConfig } from '../config/load.ts';
import { converse } from '../terminal/conversation.ts';
import { clientFor } from './client.ts';

export async function chat({
  app: named,
  ...who
}: {
  app?: string;
  user: string;
  session?: string;
}): Promise<void> {
  const settings = readSettings(process.env);
  const app = named ?? Object.keys((await findConfig(settings.RECADO_CONFIG))?.apps ?? {})[0];
  if (!app) throw new StartupError('There is no config here to take an app from. Name one with --app.');
  const client = clientFor(settings);
  await client.status();
  await converse(client, { app, ...who });
}
