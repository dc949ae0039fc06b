// Fetches an attachment, perhaps in another process than the one that took its message.
import type { Download, DownloadContext } from '../channels/channel.ts';
import { ChannelError, tooLarge } from '../channels/error.ts';
import type { Adapter, Attachment } from './adapter.ts';
import { serviceOf } from './services/index.ts';

export async function download(
  adapter: Adapter,
  source: string,
  context: DownloadContext,
): Promise<Download> {
  const attachment: Attachment = JSON.parse(source);
  if ((attachment.size ?? 0) > context.maxBytes) throw tooLarge();
  const own = await serviceOf(adapter).download?.(attachment, adapter, context);
  if (own) return own;
  const data = await adapter.rehydrateAttachment?.(attachment).fetchData?.();
  if (!data) throw new ChannelError('unfetchable', 'the channel does not give it out');
  return { bytes: new Uint8Array(data) };
}
