import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** An HTTP server on a free port of loopback. */
export abstract class LoopbackServer {
  readonly #server = createServer((request, response) => {
    this.handle(request, response).catch((error: unknown) =>
      sendJson(response, 500, { error: { code: 500, message: String(error) } }),
    );
  });

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async listen(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  protected abstract handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export const hasLoneSurrogate = (request: unknown): boolean =>
  /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(request));
