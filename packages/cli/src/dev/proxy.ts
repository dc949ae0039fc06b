import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { DEFAULT_TIMING, type Log } from '@recado/platform';
import { createServer } from '@recado/platform/http/server';
import type { FastifyInstance } from 'fastify';
import pTimeout from 'p-timeout';

/** Keeps a port and its connections open while the HTTP server behind it is replaced. */
export class ReloadProxy {
  readonly #server: FastifyInstance;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #unfinished = new Set<ServerResponse>();
  #target?: FastifyInstance;

  constructor(log: Log) {
    this.#server = createServer(log).addHook('onRequest', async (request, reply) => {
      reply.hijack();
      while (!this.#target) await once(this.#events, 'open');
      if (request.raw.destroyed) return;
      this.#unfinished.add(reply.raw.once('close', () => this.#unfinished.delete(reply.raw)));
      this.#target.routing(request.raw, reply.raw);
    });
  }

  listen(host: string, port: number): Promise<string> {
    return this.#server.listen({ host, port });
  }

  async forwardTo(target: FastifyInstance): Promise<void> {
    await target.ready();
    this.#target = target;
    this.#events.emit('open');
  }

  /** Makes new requests wait for the next server. Writes get time to finish, and then streams and long polls are closed. */
  async pause(): Promise<void> {
    const target = this.#target;
    this.#target = undefined;
    await this.#finish([...this.#unfinished].filter(({ req }) => req.method !== 'GET'));
    await target?.close();
    await this.#finish([...this.#unfinished]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#server.close(), this.#target?.close()]);
  }

  async #finish(responses: ServerResponse[]): Promise<void> {
    const finished = Promise.allSettled(responses.map((response) => once(response, 'close')));
    await pTimeout(finished, { milliseconds: DEFAULT_TIMING.drainMs, message: false });
  }
}
