import { pipeline } from 'node:stream/promises';
import { userPath } from '@recado/sdk/client';
import { apiClient, firstApp } from '../client.ts';

export async function exportUser({ app, user }: { app?: string; user: string }): Promise<void> {
  const path = userPath({ app: app ?? (await firstApp()), user });
  const { body } = await apiClient().http.request('GET', `${path}/export`);
  await pipeline(body ?? [], process.stdout, { end: false }).catch((error: { code?: string }) => {
    // EPIPE only means that a reader such as `head` closed the pipe.
    if (error.code !== 'EPIPE') throw new Error('The export broke off, and is not complete. Run it again.');
  });
}
