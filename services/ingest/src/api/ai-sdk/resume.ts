// What a page gets when it resumes. The client builds the message anew from the stream, so it is sent from its beginning.
import type { Reserve } from '@recado/platform/http/responses';
import { newestPending } from '../../inputs/messages.ts';
import { withGeneration } from '../../users/generations.ts';
import { uiReplyId } from './history.ts';
import type { Chat } from './inputs.ts';
import { readMessages } from './read-history.ts';
import { type Chunks, replay, replyTo } from './reply.ts';
import { findShown } from './shown-in.ts';

/**
 * The newest reply that is under way, or else the last that a page asked for. That one is sent even though it has
 * ended, since a server cannot tell whether a page received all that it wrote.
 */
export async function resume(
  chat: Chat,
  signal: AbortSignal,
  reserve: Reserve,
): Promise<{ id: string; chunks: Chunks } | undefined> {
  const { api, ids } = chat;
  const follow = (messageId: string): Chunks => replyTo(chat, messageId, 0, signal, reserve);
  const pendingId = await newestPending(api.db, ids);
  const shown = await findShown(api.db, ids);
  const id = pendingId
    ? (shown.find(({ messageId }) => messageId === pendingId)?.shownIn ?? uiReplyId(pendingId))
    : shown.at(-1)?.shownIn;
  if (id === undefined) return undefined;
  if (pendingId && id === uiReplyId(pendingId)) return { id, chunks: follow(pendingId) };

  // These are followed, so they are kept out of the replayed message even if they end meanwhile.
  const underWay = shown.filter(({ shownIn, isPending }) => isPending && shownIn === id);
  const ended = shown.filter((one) => !underWay.includes(one));
  const { messages } = await readMessages(api, await withGeneration(api, ids), ended, reserve);
  const message = messages.find((message) => message.id === id && message.role === 'assistant');
  if (!message && underWay.length === 0) return undefined;

  async function* chunks(): Chunks {
    if (message) yield* replay(message);
    for (const { messageId } of underWay) yield* follow(messageId);
  }
  return { id, chunks: chunks() };
}
