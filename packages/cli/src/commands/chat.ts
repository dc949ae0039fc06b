import { readSettings } from '../config/settings.ts';
import { converse } from '../terminal/conversation.ts';
import { clientFor, firstApp } from './client.ts';

export async function chat({
  app: named,
  ...who
}: {
  app?: string;
  user: string;
  session?: string;
}): Promise<void> {
  const settings = readSettings(process.env);
  const app = named ?? (await firstApp(settings));
  const client = clientFor(settings);
  await client.approvals(app);
  await converse(client, { app, ...who });
}
