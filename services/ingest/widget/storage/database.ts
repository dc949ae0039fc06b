// An app's chats in IndexedDB: one for the browser's visitor, and one for each user who has signed in.
import { EMPTY, fileKeys } from '../state/chat.ts';
import type { Chat } from '../state/types.ts';

/** Bytes by key. They are not blobs, which Safari's private windows cannot store. */
export type Files = Map<string, ArrayBuffer>;

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Database {
  private constructor(private readonly db: IDBDatabase) {}

  /** Throws where storage is blocked. */
  static async open(name: string): Promise<Database> {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('chats');
      request.result.createObjectStore('files');
    };
    const db = await resultOf(request);
    db.onversionchange = () => db.close();
    return new Database(db);
  }

  /** Reads, changes and writes in one transaction, so tabs never undo each other. A file stays while the chat names it. */
  async update(
    owner: string,
    change: (chat: Chat) => Chat,
    added: Files,
  ): Promise<{ chat: Chat; hasChanged: boolean }> {
    const tx = this.db.transaction(['chats', 'files'], 'readwrite');
    const chats = tx.objectStore('chats');
    const files = tx.objectStore('files');
    const before = (await resultOf<Chat | undefined>(chats.get(owner))) ?? EMPTY;
    const chat = change(before);
    if (chat === before) return { chat, hasChanged: false };

    chats.put(chat, owner);
    const named = fileKeys(chat);
    for (const [key, bytes] of added) if (named.has(key)) files.put(bytes, [owner, key]);
    for (const key of fileKeys(before)) if (!named.has(key)) files.delete([owner, key]);
    await new Promise((resolve, reject) => {
      tx.oncomplete = resolve;
      tx.onabort = () => reject(tx.error);
    });
    return { chat, hasChanged: true };
  }

  async file(owner: string, key: string): Promise<ArrayBuffer | undefined> {
    return resultOf(this.db.transaction('files').objectStore('files').get([owner, key]));
  }

  async owners(): Promise<string[]> {
    return (await resultOf(this.db.transaction('chats').objectStore('chats').getAllKeys())).map(String);
  }
}
