// Sends the outbox in order, one item at a time. Each has an id, so one that is sent again is still answered once.
import type { Part } from '@recado/contracts';
import { type Action, nextToSend } from '../state/chat.ts';
import { namingPart } from '../state/events.ts';
import type { Chat, ChatFile, Outgoing } from '../state/types.ts';
import type { Store } from '../storage/store.ts';
import { toBase64 } from './base64.ts';
import type { Client } from './client.ts';
import { backoff, HttpError, hasStatus, isFinal, pause, report } from './http.ts';
import { inOneTab } from './tabs.ts';

/** However long Recado asks it to wait, it asks again after this. */
const LONGEST_HOLD_MS = 60_000;
const STREAM_WAIT_MS = 5_000;

/** How long until something can be sent. Undefined if nothing waits. */
const dueIn = (chat: Chat): number | undefined =>
  nextToSend(chat) && Math.max(0, (chat.hold?.until ?? 0) - Date.now());

/** Every tab runs this, also a hidden one. */
export async function keepSending(client: Client, store: Store, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const ms = dueIn(store.chat);
    if (ms !== 0) await pause(ms, signal, [store, 'change']);
    else
      await inOneTab(store, 'send', signal, async () => {
        await store.dispatch();
        const { chat } = store;
        const item = nextToSend(chat);
        if (item && dueIn(chat) === 0 && !signal.aborted)
          await store.dispatch(await send(client, store, chat, item));
      });
  }
}

async function send(
  client: Client,
  store: Store,
  { session = '', epoch, hold }: Chat,
  item: Outgoing,
): Promise<Action> {
  const id = encodeURIComponent(item.id);
  try {
    if (item.kind === 'decision')
      await client.inApp(`/approvals/${id}`, { body: { approved: item.approved } });
    else if (item.kind === 'retry') await client.inSession(session, `/messages/${id}/retry`, { body: {} });
    else {
      await client.signIn();
      await untilFollowed(store);
      const files = await Promise.all(item.files.map((file) => partsFor(store, file)));
      const parts = [...files.flat(), ...(item.text ? [{ text: item.text }] : [])];
      await client.inSession(session, '/messages', { body: { id: item.id, parts } });
    }
    return { type: 'accepted', id: item.id };
  } catch (error) {
    if (isFinal(error)) {
      if (item.kind === 'message') report(error);
      return { type: 'refused', id: item.id };
    }
    const failures = hold?.failures ?? 0;
    const isRateLimit = hasStatus(error, 429);
    const ms = Math.max(backoff(failures), error instanceof HttpError ? error.retryAfterMs : 0);
    const until = Date.now() + Math.min(ms, LONGEST_HOLD_MS);
    return { type: 'held', epoch, hold: { until, failures: failures + 1, isRateLimit } };
  }
}

/** A stream that opens in mid-reply gets none of its tokens, so a chat's first message waits for the stream. */
async function untilFollowed(store: Store): Promise<void> {
  const signal = AbortSignal.timeout(STREAM_WAIT_MS);
  while (store.chat.logId === undefined && !store.chat.hold && !document.hidden && !signal.aborted)
    await pause(undefined, signal, [store, 'change']);
}

async function partsFor(store: Store, { key, mimeType, name }: ChatFile): Promise<Part[]> {
  const bytes = await store.file(key);
  if (!bytes) throw new HttpError(410, 'The browser has lost a file of this message.', 0);
  const part = { inlineData: { mimeType, data: toBase64(bytes) } };
  return name && !mimeType.startsWith('image/') ? [namingPart(name), part] : [part];
}
