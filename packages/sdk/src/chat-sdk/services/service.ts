import type { Download, DownloadContext } from '../../channels/channel.ts';
import type { ChannelErrorCode } from '../../channels/error.ts';
import type { ChannelContext } from '../../channels/incoming.ts';
import type { Action, Adapter, Attachment, Message } from '../adapter.ts';

/** What Recado must know of a service and its adapter that the SDK's interface does not say. */
export interface Service<Own extends Adapter = Adapter, Raw = unknown> {
  title: string;
  maxChars: number;
  /** The adapter cuts a longer text short. */
  cutsAtChars?: number;
  markdown?: boolean;
  /** The words, escaped for a message. */
  text(text: string, isMarkdown: boolean): string;
  /** The same for a card. Without it, the channel has no buttons. */
  cardText?(text: string, isMarkdown: boolean): string;
  /** Whether these escaped words would not arrive unchanged as an ordinary message. */
  needsCard?(text: string): boolean;
  /** Whether taps on buttons can reach the adapter. Default: true. */
  getsTaps?(adapter: Own): boolean;
  takesFile?(mimeType: string): boolean;
  /** By the `code` in the body of the service's answer. */
  errorCodes?: Record<number, ChannelErrorCode>;

  /** Whether GET requests reach the adapter. Twilio's would acknowledge a message by GET, which Recado would not store. */
  hasHandshake?: boolean;
  /** Runs once, after the adapter's `initialize`. */
  prepare?(adapter: Own, logger: object): void;
  /** Corrects what the adapter has made of a message. */
  read?(message: Message<Raw>, adapter: Own): { text?: string; isNamed?: boolean; isBot?: boolean };
  threadOfTap?(action: Action<Raw>): string | undefined;
  /** The id of a group or a thread, where the adapter's id for it can change. */
  stableId?(thread: string, adapter: Own): string;
  /** Runs after the adapter has answered a webhook. It may give a message that the adapter has missed. */
  afterWebhook?(
    adapter: Own,
    exchange: { request: Request; response: Response },
    recado: Pick<ChannelContext<never>, 'report' | 'consent' | 'unknown' | 'log'>,
  ): Promise<Message | undefined>;
  /** Takes the place of the adapter's download, where that has no limit on the size or the host. */
  download?(attachment: Attachment, adapter: Own, context: DownloadContext): Promise<Download | undefined>;
}
