// Finds out whose chat to show: that of the user whom the page's token names, or else the browser's visitor's.
import { fromBase64 } from './connection/base64.ts';
import { Client, type Credentials, signInVisitor } from './connection/client.ts';
import { backoff, pause, report } from './connection/http.ts';
import { Conversation } from './conversation.ts';
import type { Site } from './site.ts';
import { Database } from './storage/database.ts';
import { Store } from './storage/store.ts';

const VISITOR = 'visitor';
const ownerFor = (userId?: string): string => (userId === undefined ? VISITOR : `user ${userId}`);

/** The console is told only after this many failures. Until then, the page's own script may simply not have run yet. */
const REPORTED_FAILURE = 3;
const TOKEN_TIMEOUT_MS = 30_000;

/** A minted token is a JWT after its prefix. Recado checks it, and the page only reads whom it names. */
function credentialsIn(token: unknown): Credentials {
  const payload = typeof token === 'string' && token.split('.')[1];
  const { sub } = payload ? JSON.parse(new TextDecoder().decode(fromBase64(payload))) : { sub: undefined };
  if (typeof sub !== 'string') throw new Error('it must give the token of a user as a string, or null');
  return { userId: sub, token: token as string };
}

/** Dispatches `change` when `conversation` or `isSignedOut` has changed. */
export class Account extends EventTarget {
  /** Absent until it is known who the user is. */
  conversation?: Conversation;
  isSignedOut = false;
  #database?: Promise<Database | undefined>;
  #tabs?: BroadcastChannel;
  #identifying?: AbortController;

  constructor(
    private readonly site: Site,
    private readonly hasVisitors: () => boolean,
  ) {
    super();
  }

  /** Until this is first called, nothing is stored and no token is asked for. */
  refresh(): void {
    if (!this.#database) this.#start();
    this.#identifying?.abort();
    this.#identifying = new AbortController();
    this.#identify(this.#identifying.signal).catch(report);
  }

  #start(): void {
    this.#database = Database.open(this.site.name).catch(() => undefined);
    this.#tabs = new BroadcastChannel(this.site.name);
    this.#tabs.onmessage = ({ data: userId }) => userId !== this.conversation?.userId && this.refresh();
    document.addEventListener('visibilitychange', () => document.hidden || this.refresh());
    document.addEventListener('recado:user', () => {
      this.#show(undefined);
      this.refresh();
    });
  }

  async #identify(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; await pause(backoff(failures++), signal)) {
      try {
        return await this.#switchTo(await this.#askPage(), signal);
      } catch (error) {
        if (failures === REPORTED_FAILURE)
          report(`The function "${this.site.tokenFunction}" gives no token: ${error}`);
      }
    }
  }

  /** Gives nothing if nobody is signed in. The function is looked up each time, so either script may run first. */
  async #askPage(): Promise<Credentials | undefined> {
    if (!this.site.tokenFunction) return undefined;
    const getToken: unknown = Reflect.get(window, this.site.tokenFunction);
    if (typeof getToken !== 'function') throw new Error('it is not defined on window');
    // A function that never answers must not hold back the outbox, which all tabs share.
    const token: unknown = await Promise.race([getToken(), pause(TOKEN_TIMEOUT_MS)]);
    return token === null ? undefined : credentialsIn(token);
  }

  async #switchTo(credentials: Credentials | undefined, signal: AbortSignal): Promise<void> {
    const userId = credentials?.userId;
    const isShown = this.conversation
      ? this.conversation.userId === userId
      : this.isSignedOut && !credentials;
    if (signal.aborted || isShown) return;
    this.#show(undefined);

    const database = await this.#database;
    const open = (owner: string): Store => new Store(`${this.site.name} ${owner}`, owner, database);
    // Other users' lines leave the browser. They are read from Recado again when that user is back.
    for (const owner of (await database?.owners().catch(() => [])) ?? []) {
      if (owner === VISITOR || owner === ownerFor(userId)) continue;
      const store = open(owner);
      await Promise.all([store.dispatch({ type: 'signedOut' }), store.close()]);
    }
    const store = open(ownerFor(userId));
    await store.dispatch();
    if (signal.aborted) return store.close();

    this.#tabs?.postMessage(userId);
    if (credentials || this.hasVisitors()) {
      const signIn = credentials ? this.#signInAs(credentials) : () => signInVisitor(this.site, store);
      return this.#show(new Conversation(store, new Client(this.site, signIn), userId));
    }
    this.#show(undefined, true);
    await store.close();
  }

  /** A token of anybody else is never used for this user's chat. */
  #signInAs(first: Credentials): () => Promise<Credentials> {
    const unused = [first];
    return async () => {
      const credentials = unused.pop() ?? (await this.#askPage());
      if (credentials?.userId === first.userId) return credentials;
      this.refresh();
      throw new Error('The user has changed.');
    };
  }

  #show(conversation: Conversation | undefined, isSignedOut = false): void {
    this.conversation?.close();
    this.conversation = conversation;
    this.isSignedOut = isSignedOut;
    this.dispatchEvent(new Event('change'));
  }
}
