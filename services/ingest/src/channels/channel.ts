import type { IncomingHttpHeaders } from 'node:http';
import type { ReplyWindow, SessionIds } from '@recado/contracts';
import type { Sql, Stop } from '@recado/platform';
import type { Ingest } from '../inputs/order.ts';
import type { Sender } from '../replies/sender.ts';
import type { Download, DownloadOptions } from './download.ts';
import type { Contact, Content } from './message.ts';

export interface SignedRequest {
  headers: IncomingHttpHeaders;
  query: Record<string, unknown>;
  body: Buffer;
}

/** One app's connection to a messaging service, such as Slack. */
export interface Channel extends Sender {
  /** What the service knows the app's end by, such as a number's id. No two stored apps have the same. */
  account?: string;
  /** It has people of its own, and so is sent a reply that `endsHandoff`. */
  isHelpDesk?: boolean;
  /** Verifies a request and stores what it says. Returning acknowledges it, with this body. */
  receive?(ingest: Ingest, request: SignedRequest): Promise<object | undefined>;
  /** Answers the GET with which the channel verifies the webhook's URL. */
  handshake?(query: SignedRequest['query']): string;
  /** Fetches an attachment, after its message was acknowledged. */
  download?(source: string, options: DownloadOptions): Promise<Download>;
  /** Fetches the message that another replies to. It fails as `download` does. */
  readQuoted?(source: string): Promise<Content>;
  /** For a channel whose messages do not say who wrote them. It never fails. */
  lookUp?(contact: string): Promise<Contact>;
  /** For a channel that takes replies only for a while after the user's last message. */
  replyWindow?(db: Sql, ids: SessionIds): Promise<ReplyWindow | undefined>;
  /** Throws if the channel does not answer, or refuses the settings. No user notices it. */
  check?(signal: AbortSignal): Promise<unknown>;
  /** For a channel that Recado connects to. */
  listen?(ingest: Ingest): Stop;
}

/** By app, and then by the channel's name. */
export type Channels = ReadonlyMap<string, ReadonlyMap<string, Channel>>;

export const REQUEST_TIMEOUT_MS = 15_000;
export const UPLOAD_TIMEOUT_MS = 120_000;
/** The timeout of calls whose failure is ignored, such as the typing indicator. */
export const BEST_EFFORT_MS = 2_000;
