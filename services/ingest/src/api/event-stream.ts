// Server-sent events, as every protocol writes them.
import { Readable } from 'node:stream';
import { encodeJson } from '@recado/contracts';
import type { FastifyReply } from 'fastify';

export const EVENT_STREAM = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
};

/** A comment, which keeps proxies from closing a quiet stream. */
export const HEARTBEAT = ':\n\n';

export const toFrame = (data: unknown): string => `data: ${encodeJson(data)}\n\n`;

export const sendFrames = (reply: FastifyReply, frames: AsyncIterable<string>): FastifyReply =>
  reply.headers(EVENT_STREAM).send(Readable.from(frames));
