// Which of an adapter's messages are for the app, and whose they are.
import type { ChannelContext, IncomingFile, Person, Place } from '../channels/incoming.ts';
import type { Action, Adapter, Attachment, Author, Message } from './adapter.ts';
import { serviceOf } from './services/index.ts';

/** `thread` is the adapter's id for a chat. A `person` is one to whom the business writes first. */
export type ChatSdkAddress = { thread: string } | { person: string };

export type Recado = ChannelContext<ChatSdkAddress>;

export async function acceptMessage(
  adapter: Adapter,
  recado: Recado,
  thread: string,
  message: Message,
): Promise<void> {
  const read = serviceOf(adapter).read?.(message, adapter);
  if (read?.isBot || !isPerson(message.author)) return;
  const { text = message.text, isNamed = message.isMention ?? namesBot(message.text, adapter) } = read ?? {};
  const place = placeOf(adapter, thread, message.author);
  const isEmpty = text.trim() === '' && message.attachments.length === 0;
  const isForApp = !place.group || isNamed || (place.chat && !isEmpty && (await recado.hasSession(place)));
  if (!isForApp) return;
  await recado.accept({
    ...place,
    id: message.id,
    writtenAt: message.metadata.dateSent.getTime() || undefined,
    text,
    attachments: message.attachments.map(fileOf),
  });
}

export async function acceptTap(adapter: Adapter, recado: Recado, action: Action): Promise<void> {
  if (!isPerson(action.user)) return;
  const thread = serviceOf(adapter).threadOfTap?.(action) ?? action.threadId;
  // The SDK gives a tap no id. Its payload is the same when it comes again, and holds the service's id or time for it.
  const digest = await crypto.subtle.digest('SHA-256', Buffer.from(JSON.stringify(action.raw)));
  await recado.accept({
    ...placeOf(adapter, thread, action.user),
    id: `tap-${Buffer.from(digest).toString('hex', 0, 16)}`,
    button: action.actionId,
    text: action.value ?? action.actionId,
  });
}

const isPerson = ({ isMe, isBot, isSystem }: Author): boolean => !isMe && isBot !== true && !isSystem;

const namesBot = (text: string, { userName }: Adapter): boolean =>
  (text.toLowerCase().match(/(?<!\w)@[\w-]+/g) ?? ([] as string[])).includes(`@${userName.toLowerCase()}`);

/** A chat counts as a group unless the adapter says otherwise, so that no private memory reaches a shared reply. */
function placeOf(adapter: Adapter, thread: string, author: Author): Place<ChatSdkAddress> {
  const place = { from: personOf(author), address: { thread } };
  if (adapter.isDM?.(thread)) return place;
  const idOf = (id: string): string =>
    serviceOf(adapter).stableId?.(id, adapter) ?? id.replace(`${adapter.name}:`, '');
  const group = idOf(adapter.channelIdFromThreadId(thread));
  const chat = idOf(thread);
  return { ...place, group, chat: chat === group ? undefined : chat };
}

const personOf = ({ userId, fullName }: Author): Person => ({
  id: userId,
  name: fullName === userId || fullName === 'unknown' ? undefined : fullName,
  phone: /\+\d+$/.exec(userId)?.[0],
});

/** Its `source` is all that any process needs to fetch it later. */
function fileOf({ type, url, name, mimeType, size, fetchMetadata }: Attachment): IncomingFile {
  const source = url || fetchMetadata ? JSON.stringify({ type, url, size, fetchMetadata }) : undefined;
  return { source, mimeType, name, kind: type };
}
