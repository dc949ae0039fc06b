import { encodeJson, type SessionHead } from '@recado/contracts';
import { checkEncoding } from '@recado/readers/text';
import { type Client, userPath } from '@recado/sdk/client';
import { apiClient, firstApp } from '../client.ts';
import { type Piece, sessionsIn } from '../files/sessions.ts';
import { counted } from '../terminal/text.ts';
import { eachFile } from './each-file.ts';

export async function importFiles(
  files: string[],
  named: { app?: string; user?: string; encoding?: string },
): Promise<void> {
  checkEncoding(named.encoding);
  const client = apiClient();
  let configured: string | undefined;

  await eachFile(files, async (file) => {
    const total = { sessions: 0, events: 0 };
    const owners = new Set<string>();
    for await (const { head, pieces } of sessionsIn(file, named.encoding)) {
      const user = named.user ?? head.userId;
      if (!user) throw new Error('The session names no user. Say whose it is with --user.');
      if (!named.app && !head.appName) configured ??= await firstApp();
      const app = named.app || head.appName || (configured as string);
      total.events += await send(client, userPath({ app, user }), head, pieces);
      total.sessions++;
      owners.add(`user "${user}" of app "${app}"`);
    }
    const whose = owners.size === 1 ? [...owners][0] : counted(owners.size, 'user');
    return `${counted(total.sessions, 'session')} with ${counted(total.events, 'event')}, for ${whose}`;
  });
}

/** Returns the number of events. Only the last piece carries the state, which may be large. */
async function send(client: Client, user: string, head: SessionHead, pieces: Piece[]): Promise<number> {
  let after = 0;
  for (const piece of pieces) {
    const fields = encodeJson(piece === pieces.at(-1) ? head : { ...head, state: undefined });
    const response = await client.http.request('POST', `${user}/memory?after=${after}`, {
      body: `${fields.slice(0, -1)},"events":${piece.read()}}`,
      headers: { 'content-type': 'application/json' },
    });
    await response.arrayBuffer();
    after += piece.count;
  }
  return after;
}
