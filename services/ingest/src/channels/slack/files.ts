import { PermanentFailure } from '@recado/platform';
import { type Download, download, isUnder, type Room } from '../download.ts';

export async function downloadFile(
  botToken: string,
  apiUrl: string,
  source: string,
  room: Room,
): Promise<Download> {
  const api = new URL(apiUrl);
  const host = {
    name: 'Slack',
    isOwn: (url: URL) => url.origin === api.origin || isUnder(url, api.host),
    headers: { authorization: `Bearer ${botToken}` },
  };
  const file = await download(host, source, room);
  if (file.mimeType?.startsWith('text/html') && !/\.html?$/i.test(source))
    throw new PermanentFailure('Slack gave its sign-in page for a file. Give the app the scope files:read');
  return file;
}
