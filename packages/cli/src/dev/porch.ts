import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { DEFAULT_TIMING, type Log } from '@recado/platform';
import { createServer } from '@recado/platform/http/server';
import type { FastifyInstance } from 'fastify';
import pTimeout from 'p-timeout';

/** Keeps a port and its connections open while the door behind it is replaced. */
export class Porch {
  readonly #server: FastifyInstance;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #unfinished = new Set<ServerResponse>();
  #door?: FastifyInstance;

  constructor(log: Log) {
    this.#server = createServer(log).addHook('onRequest', async (request, reply) => {
      reply.hijack();
      while (!this.#door) await once(this.#events, 'open');
      if (request.raw.destroyed) return;
      this.#unfinished.add(reply.raw.once('close', () => this.#unfinished.delete(reply.raw)));
      this.#door.routing(request.raw, reply.raw);
    });
  }

  listen(host: string, port: number): Promise<string> {
    return this.#server.listen({ host, port });
  }

  async leadTo(door: FastifyInstance): Promise<void> {
    await door.ready();
    this.#door = door;
    this.#events.emit('open');
  }

  /** New requests wait for the next door. Those that change something get a while to finish; then streams and waits are ended. */
  async hold(): Promise<void> {
    const door = this.#door;
    this.#door = undefined;
    await this.#finish([...this.#unfinished].filter(({ req }) => req.method !== 'GET'));
    await door?.close();
    await this.#finish([...this.#unfinished]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#server.close(), this.#door?.close()]);
  }

  async #finish(responses: ServerResponse[]): Promise<void> {
    const finished = Promise.allSettled(responses.map((response) => once(response, 'close')));
    await pTimeout(finished, { milliseconds: DEFAULT_TIMING.drainMs, message: false });
  }
}
