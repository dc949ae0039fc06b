// Large request bodies are read under budgets. Until there is room, a body waits in its sender's connection.
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ByteBudget, MIB, type Reservation, SMALL_BYTES } from '../budget.ts';
import { TransferBudget } from './transfers.ts';

const uploads = (maxBytes: number): TransferBudget =>
  new TransferBudget({
    maxBytes,
    windowMs: 5_000,
    bytesMoved: ({ request }) => request.socket.bytesRead,
    waitsForClient: ({ request: { raw } }) => !raw.complete && raw.readableLength === 0,
  });

/** Bodies that are arriving, and are only bytes outside the heap. Huge ones have their own budget, and hold up no others. */
const arriving = uploads(48 * MIB);
const arrivingHuge = uploads(32 * MIB);
const HUGE_BYTES = 6 * MIB;
/** Bodies that have arrived. Each is copied several times while it is parsed and stored. */
const handling = new ByteBudget(8 * MIB);

/** If its client has gone, a handler may still be at work and may never answer. Its room is given back after this long. */
const ABANDONED_MS = 10_000;

/** What a request with a large body holds now. The entry goes when the body is released. */
const holdings = new WeakMap<FastifyRequest, Reservation | undefined>();

export function limitBodies(server: FastifyInstance): void {
  server.addHook('preParsing', (request, reply, payload, done) => {
    const { 'content-length': length, 'transfer-encoding': encoding } = request.headers;
    const maxBytes = encoding ? request.routeOptions.bodyLimit : Number(length ?? 0);
    if (maxBytes <= SMALL_BYTES) return done(null, payload);
    holdings.set(request, undefined);
    reply.raw.once('close', () => setTimeout(releaseBody, ABANDONED_MS, request).unref());
    // Fastify stops listening for errors once it has refused a body.
    done(
      null,
      Readable.from(admit(reply, payload, maxBytes), { objectMode: false }).on('error', () => {}),
    );
  });
  server.addHook('onSend', (request, _reply, payload, done) => {
    releaseBody(request);
    done(null, payload);
  });
}

/** Runs when the answer begins. A route that waits before it answers calls this sooner, and keeps no part of the body. */
export function releaseBody(request: FastifyRequest): void {
  if (!holdings.has(request)) return;
  holdings.get(request)?.release();
  holdings.delete(request);
  request.body = undefined;
}

/**
 * Room is asked for only once a body has proved large, so a client that sends nothing holds none.
 * A body of no declared length counts as huge once it has proved so.
 */
async function* admit(reply: FastifyReply, body: Readable, maxBytes: number): AsyncGenerator<Buffer> {
  const { request } = reply;
  const exchangeFor = (next: Reservation): void => {
    holdings.get(request)?.release();
    if (holdings.has(request)) holdings.set(request, next);
    else next.release();
  };
  const isHuge = Number(request.headers['content-length']) > HUGE_BYTES;
  let bytes = 0;
  let room = SMALL_BYTES;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > room && room < maxBytes) {
      const budget = isHuge || bytes > HUGE_BYTES ? arrivingHuge : arriving;
      room = budget === arriving ? Math.min(maxBytes, HUGE_BYTES) : maxBytes;
      exchangeFor(await budget.reserve(reply, room));
    }
    yield chunk;
  }
  holdings.get(request)?.shrinkTo(bytes);
  if (holdings.has(request)) exchangeFor(await handling.reserve(bytes));
}
