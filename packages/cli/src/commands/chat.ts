import { apiClient, firstApp } from '../client.ts';
import { converse } from '../terminal/conversation.ts';

export async function chat(options: { app?: string; user: string; session?: string }): Promise<void> {
  const app = options.app ?? (await firstApp());
  const client = apiClient();
  // A wrong address, key or app fails here, before the user has typed anything.
  await client.approvals(app);
  await converse(client, { ...options, app });
}
