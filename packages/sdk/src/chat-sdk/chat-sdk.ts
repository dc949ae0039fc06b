// A channel that is made of an adapter of the Chat SDK. The adapter translates, and Recado does the rest.
import type { Channel } from '../channels/channel.ts';
import { ChannelError } from '../channels/error.ts';
import type { Adapter, ChatSdkAdapter, Post } from './adapter.ts';
import { download } from './download.ts';
import { callAdapter } from './errors.ts';
import { gatewayListener } from './gateway.ts';
import { startAdapter } from './host.ts';
import type { ChatSdkAddress } from './incoming.ts';
import { postOfFile, postsOf } from './outgoing.ts';
import { assertVerifies, receive } from './receive.ts';
import { serviceOf } from './services/index.ts';

const MIN_CHARS = 20;

export type ChatSdkOptions = Pick<Channel, 'maxChars' | 'limits' | 'senderRates' | 'account'>;

/**
 * Takes an adapter, or a function that makes one. Only ingest calls that function, so only ingest needs the adapter's
 * secrets. The settings that depend on the adapter are getters for that reason.
 */
export function chatSdk(
  source: ChatSdkAdapter | (() => ChatSdkAdapter),
  options: ChatSdkOptions = {},
): Channel<ChatSdkAddress> {
  if (typeof source !== 'function') checked(source);
  const { maxChars: wantedChars = MIN_CHARS } = options;
  if (!Number.isInteger(wantedChars) || wantedChars < MIN_CHARS)
    throw new TypeError(`The maxChars of chatSdk must be a whole number of at least ${MIN_CHARS}`);
  let made: Adapter | undefined;
  const adapter = (): Adapter => (made ??= checked(typeof source === 'function' ? source() : source));
  const service = () => serviceOf(adapter());
  const started = untilItSucceeds(() => startAdapter(adapter()));
  const verified = untilItSucceeds(() => started().then(assertVerifies));
  const handshake = async (request: Request): Promise<Response> => (await verified()).handleWebhook(request);
  const listen = gatewayListener(started);
  const maxChars = (): number =>
    Math.min(options.maxChars ?? service().maxChars, service().cutsAtChars ?? Infinity);

  const post = (posts: Post[], to: ChatSdkAddress): Promise<{ id?: string }> =>
    callAdapter(service(), async () => {
      const ready = await started();
      const thread = 'thread' in to ? to.thread : await ready.openDM?.(to.person);
      if (!thread) throw new ChannelError('refused', `${service().title} cannot start a chat`);
      let id: string | undefined;
      for (const each of posts) id = (await ready.postMessage(thread, each)).id || undefined;
      return { id };
    });

  return {
    ...options,
    get title() {
      return service().title;
    },
    get maxChars() {
      return maxChars();
    },
    get markdown() {
      return service().markdown;
    },
    get buttons() {
      return service().cardText !== undefined && service().getsTaps?.(adapter()) !== false;
    },
    get addressOf() {
      return adapter().openDM && ((person: string) => ({ person }));
    },
    get handshake() {
      return service().hasHandshake ? handshake : undefined;
    },
    get listen() {
      return adapter().startGatewayListener && listen;
    },
    receive: async (request, recado) => receive(await verified(), request, recado),
    download: (file, context) =>
      callAdapter(service(), async () => download(await started(), file, context), 'download'),
    send: (words, { to }) => post(postsOf(words, service(), maxChars()), to),
    sendFile: async (file, { to }) => post([postOfFile(file, service())], to),
    check: verified,
  };
}

function checked(adapter: ChatSdkAdapter): Adapter {
  if (typeof adapter?.handleWebhook === 'function') return adapter as Adapter;
  throw new TypeError(
    'chatSdk takes an adapter such as createTeamsAdapter(), or a function that returns one',
  );
}

/** Calls share one attempt, and its result is kept. The call after a failure tries again. */
function untilItSucceeds<T>(attempt: () => Promise<T>): () => Promise<T> {
  let kept: Promise<T> | undefined;
  return () =>
    (kept ??= attempt().catch((error: unknown) => {
      kept = undefined;
      throw error;
    }));
}
