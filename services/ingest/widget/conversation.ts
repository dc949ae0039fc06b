// One user's chat: its store, its connection, and what the user can do.
import type { Client } from './connection/client.ts';
import { Follower } from './connection/follow.ts';
import { report, withRetries } from './connection/http.ts';
import { keepSending } from './connection/send.ts';
import { inOneTab } from './connection/tabs.ts';
import { fileKey } from './state/events.ts';
import type { ChatFile } from './state/types.ts';
import type { Store } from './storage/store.ts';

export interface PickedFile {
  name: string;
  mimeType: string;
  bytes: ArrayBuffer;
}

/** A page on plain http has no `crypto.randomUUID`. */
function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export class Conversation {
  readonly #closing = new AbortController();
  #following?: { key: string; aborter: AbortController };

  /** `userId` is that of a user who has signed in. A visitor's is in the chat. */
  constructor(
    readonly store: Store,
    private readonly client: Client,
    readonly userId?: string,
  ) {
    const { signal } = this.#closing;
    store.addEventListener('change', this.#follow, { signal });
    document.addEventListener('visibilitychange', this.#follow, { signal });
    // A page that comes back from the browser's history has missed what other tabs did.
    addEventListener('pageshow', () => store.dispatch(), { signal });
    this.#follow();
    keepSending(client, store, signal).catch(report);
  }

  send(text: string, picked: PickedFile[] = []): void {
    const id = randomId();
    const files = picked.map(({ name, mimeType }, at) => ({ key: fileKey(id, at), name, mimeType }));
    const bytes = new Map(picked.map(({ bytes }, at) => [fileKey(id, at), bytes]));
    this.store.dispatch({ type: 'queued', item: { kind: 'message', id, text, files } }, bytes);
  }

  /** It names a message, so a stop that is sent late cancels no later one. */
  stop(upTo: string): void {
    const { session = '' } = this.store.chat;
    withRetries(
      () => this.client.inSession(session, '/cancel', { body: { upTo } }),
      this.#closing.signal,
    ).catch(report);
  }

  async bytesOf({ key, path }: ChatFile): Promise<ArrayBuffer> {
    const bytes = await (path ? this.client.download(path, this.#closing.signal) : this.store.file(key));
    if (!bytes) throw new Error('The browser has lost this file.');
    return bytes;
  }

  close(): void {
    this.#closing.abort();
    this.#following?.aborter.abort();
    this.store.close();
  }

  /** One of the visible tabs holds the connection. A hidden one does not, since the browser may freeze it at any time. */
  readonly #follow = (): void => {
    const { client, store } = this;
    const { session, epoch, visitor } = store.chat;
    const isWanted = session && (this.userId ?? visitor) && !document.hidden;
    const key = isWanted ? `${epoch} ${store.isShared}` : '';
    if (key === this.#following?.key) return;
    this.#following?.aborter.abort();
    this.#following = { key, aborter: new AbortController() };
    const { signal } = this.#following.aborter;
    if (isWanted)
      inOneTab(store, 'follow', signal, () => new Follower(client, store, session, signal).run()).catch(
        report,
      );
  };
}
