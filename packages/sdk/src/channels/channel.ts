// What a channel is: a translation between a messaging service and Recado. The built-in ones are written against this too.
import type { ChannelContext, Content, Person } from './incoming.ts';

/** Where replies go, unless `receive` gives an address of its own: the id of the group, or else of the person. */
export interface DefaultAddress {
  id: string;
}

export interface Button {
  /** Give it back as the `button` of the message that a tap becomes. It is ASCII, of at most 64 characters. */
  id: string;
  label: string;
}

/** What is said to a user. */
export interface Words {
  /** It may be empty if there are buttons, or a template. */
  text: string;
  /** False for what must be shown exactly as it is: an outreach, and the question of an approval. */
  isMarkdown: boolean;
  buttons: Button[];
  /** Only on a channel with a `replyWindow`: an approved template, to send in place of the text. */
  template?: { name: string; language: string; params?: string[] };
}

export interface OutgoingFile {
  mimeType: string;
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface SendContext<Address = DefaultAddress> {
  to: Address;
  /** The same in every attempt at this message, for a service that takes an idempotency key. */
  key: string;
  /** Aborts when Recado stops, or the call has taken too long. */
  signal: AbortSignal;
  /** For a service that echoes a value of yours in its delivery reports. A report with this `tag` finds its message at once. */
  tag(): Promise<string>;
}

export interface Receipt {
  /** The service's id for the message. Delivery reports and quotations find the message by it. */
  id?: string;
  /** Set if the service says that it knows the recipient by another spelling of their phone number. */
  corrected?: { from: string; to: string };
}

export interface Download {
  bytes: Uint8Array;
  /** Both serve only if the message had none. */
  mimeType?: string;
  name?: string;
}

export interface DownloadContext {
  /** What is left of the size that one message's files may have. */
  maxBytes: number;
  signal: AbortSignal;
  /**
   * Fetches a file within that size. Its address came from outside, so it and every redirect must be at one of the
   * `origins`, such as `https://files.example`, or pass that test.
   */
  fetchFile(
    url: string,
    options: { origins: string[] | ((url: URL) => boolean); headers?: Record<string, string> },
  ): Promise<Download>;
}

/** A service in which people answer too. Its conversations have the statuses of `ConversationState`. */
export interface HelpDesk<Address> {
  /** Asked just before each message, since the news of a takeover may still be on its way. */
  readStatus(context: Pick<SendContext<Address>, 'to' | 'signal'>): Promise<string>;
  /** `open` gives the conversation to the desk's people, and `pending` back to the agent. */
  setStatus(
    status: 'open' | 'pending',
    context: Pick<SendContext<Address>, 'to' | 'signal'>,
  ): Promise<unknown>;
  /** A note that the customer does not see. */
  addNote(text: string, context: Pick<SendContext<Address>, 'to' | 'signal'>): Promise<unknown>;
  /** Logs what is written during a hand-off, so that the agent knows it afterwards. */
  logsHandoffs?: boolean;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` must fit
type Returned<T> = Promise<T | void> | T | void;

/**
 * `Address` is JSON, and is stored with each message. `Message` is what `render` makes and `send` takes, and its `text` is
 * what a later quotation of it shows.
 */
export interface Channel<Address extends object = DefaultAddress, Message extends { text: string } = Words> {
  /** What errors call the service. Default: the channel's name in the config. */
  title?: string;

  /**
   * Takes each POST to `/v1/apps/{app}/channels/{name}`. No key guards that route, so verify the request first. It is answered
   * once all that `recado` was given is stored: with what this returns, or else with 200.
   */
  receive?(request: Request, recado: ChannelContext<Address>): Returned<Response>;
  /** Takes each GET of that path, with which some services verify it. */
  handshake?(request: Request): Promise<Response> | Response;
  /** Asks the service once for what is new. One copy of ingest calls it again and again. */
  poll?(recado: ChannelContext<Address>, signal: AbortSignal): Promise<unknown>;
  /** Keeps a connection to the service open, in every copy of ingest, until the signal aborts. */
  listen?(recado: ChannelContext<Address>, signal: AbortSignal): Promise<unknown>;

  /** Fetches an attachment by its `source`, after its message was acknowledged. */
  download?(source: string, context: DownloadContext): Promise<Download>;
  /** Fetches a message by the `quotedSource` of one that replies to it. */
  readQuoted?(source: string, signal: AbortSignal): Promise<Content>;
  /** Asked for a person whose message has no name, after an hour in which they have not written. */
  lookUp?(personId: string): Promise<Omit<Person, 'id'>>;
  /** How fast one sender's messages reach the agent. The rest wait. Default: 20 a minute and 200 an hour. */
  senderRates?: { perMinute: number; perHour: number };

  /** A longer reply is sent as several messages. Default: 4,000. */
  maxChars?: number;
  /** Whether the service shows Markdown. If not, a reply is turned into plain text. */
  markdown?: boolean;
  /** Whether it shows buttons. If not, choices are lines of text, and the user is not asked for approvals. */
  buttons?: boolean;
  /** Takes the place of `maxChars` and `markdown`. The same words must always give the same messages. */
  render?(words: Words, to: Address): Message[];
  /**
   * Sends one message. Returning means that the service has it. A `ChannelError` says why it has not, and any other error
   * counts as an outage, which is waited out.
   */
  send(message: Message, context: SendContext<Address>): Returned<Receipt>;
  /** Without it, a reply's files fail and its words are sent. */
  sendFile?(file: OutgoingFile, context: SendContext<Address>): Returned<Receipt>;
  /** Runs after the answer to a user's message, to end a typing indicator. Its failure is ignored. */
  afterReply?(to: Address): Promise<unknown>;

  /** Lets the business write to a person who has not written to it. */
  addressOf?(personId: string): Address;
  /** What the service lets the app send. An outreach keeps within it. Default: 10 a second. */
  limits?(): Promise<{ perSecond: number; perDay?: number }> | { perSecond: number; perDay?: number };
  /**
   * For a service that takes words only for some hours after the user's last message. Once they are over, the `template`
   * asks the user to write, and the words wait for that.
   */
  replyWindow?: { hours: number; template?: { name: string; language: string } };
  /** Its `Address` needs an `id` for the conversation, and its messages need ids that are growing whole numbers. */
  helpDesk?: HelpDesk<Address>;

  /** The app's id at the service, such as its phone number. No two apps that are made from templates may have the same. */
  account?: string;
  /** For `recado doctor`: throws if the service does not answer, or refuses the settings. No user should notice it. */
  check?(signal: AbortSignal): Promise<unknown>;
}

// biome-ignore lint/suspicious/noExplicitAny: a config holds channels of different addresses and messages
export type AnyChannel = Channel<any, any>;

export function defineChannel<
  Address extends object = DefaultAddress,
  Message extends { text: string } = Words,
>(channel: Channel<Address, Message>): Channel<Address, Message> {
  return channel;
}
