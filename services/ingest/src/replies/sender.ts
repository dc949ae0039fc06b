// What a channel is given to send, and how it says what became of it.

import type { Attachment, FactData } from '@recado/contracts';
import { appPart, type Dependency, PermanentFailure, type ServiceContext, type Sql } from '@recado/platform';
import type { OutgoingFile } from '@recado/sdk';
import { HOUR_MS } from '@recado/text';
import { fileIdIn, fileSize, readFile } from '../inputs/files.ts';
import type { SendingLimits } from '../outreach/pace.ts';
import type { Piece } from './pieces.ts';

export type Reply = FactData<'reply.due'> & {
  /** The same in every attempt. */
  id: string;
};

/** The piece of its message's delivery that a request is. */
export const pieceOf = ({ id, piece }: Reply, requestIndex: number): string =>
  piece ?? `${id}:${requestIndex}`;

export const filesOf = ({ outcome }: Reply): Attachment[] => outcome?.reply?.attachments ?? [];

export interface Attempt {
  signal: AbortSignal;
  /** Waits until the process has the memory to load this much. */
  reserve(bytes: number): Promise<void>;
}

/**
 * One request to a channel. It gives what became of its piece, or nothing if it sent the user nothing. It throws
 * `PermanentFailure` if the channel refuses it. Any other error counts as an outage.
 */
export type ChannelRequest = (attempt: Attempt) => Promise<Piece | undefined>;

/** The channel asked us to retry after a delay. */
export class Busy extends Error {
  constructor(
    message: string,
    readonly retryAfterMs: number,
  ) {
    super(message);
  }
}

/** The channel does not know the app's token, so it would refuse any request. */
export class TokenRefused extends PermanentFailure {}

/** The refusal is about its one recipient, so no retry and no change of settings would help. */
export class RecipientRefused extends PermanentFailure {}

export class FileRefused extends PermanentFailure {}

export interface Sender {
  /** Must return the same requests for the same reply, since progress is saved as a count of those that are done. */
  requestsFor(context: ServiceContext, reply: Reply): ChannelRequest[];
  /** It never fails. */
  limits(): Promise<SendingLimits>;
}

/** A request that loads a file only when it is its turn. If it is refused, the rest of the reply is still sent. */
export function fileRequest(
  db: Sql,
  reply: Reply,
  attachment: Attachment,
  send: (file: OutgoingFile, signal: AbortSignal) => ReturnType<ChannelRequest>,
): ChannelRequest {
  const { mimeType, name = `file.${mimeType.replace(/.*\//, '').replace('mpeg', 'mp3')}` } = attachment;
  return async ({ signal, reserve }) => {
    await reserve(await fileSize(db, reply, fileIdIn(attachment)));
    const file = await readFile(db, reply, fileIdIn(attachment));
    if (!file) return { status: 'suppressed', detail: 'The file was deleted' };
    return send({ mimeType, name, bytes: Buffer.from(file.data, 'base64') }, signal).catch((error: unknown) =>
      Promise.reject(
        error instanceof PermanentFailure && !(error instanceof TokenRefused)
          ? new FileRefused(`A file was not sent. ${error.message}`)
          : error,
      ),
    );
  };
}

export const channelPart = (app: string, channel: string): string =>
  `the ${channel} channel of ${appPart(app)}`;

/** How the problems of an outage name the channel. Their detail begins with it. */
export const channelName = (app: string, channel: string): string => `The ${channel} channel of ${app}`;

export function diagnose(error: unknown): ReturnType<Dependency['diagnose']> {
  if (error instanceof PermanentFailure) return 'there';
  return { retryAfterMs: error instanceof Busy ? Math.min(error.retryAfterMs, HOUR_MS) : undefined };
}
