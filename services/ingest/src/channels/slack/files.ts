import { PermanentFailure } from '@recado/platform';
import { type Download, type DownloadOptions, download, isUnder } from '../download.ts';

export async function downloadFile(
  botToken: string,
  apiUrl: string,
  source: string,
  options: DownloadOptions,
): Promise<Download> {
  const api = new URL(apiUrl);
  const host = {
    name: 'Slack',
    isOwn: (url: URL) => url.origin === api.origin || isUnder(url, api.host),
    headers: { authorization: `Bearer ${botToken}` },
  };
  const file = await download(host, source, options);
  if (file.mimeType?.startsWith('text/html') && !/\.html?$/i.test(source))
    throw new PermanentFailure('Slack gave its sign-in page for a file. Give the app the scope files:read');
  return file;
}
