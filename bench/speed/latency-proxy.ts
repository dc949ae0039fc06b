// A proxy that delays traffic to Postgres, as if it were in another availability zone.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Stack } from '@recado/platform';

export class LatencyProxy {
  /** Counts each time that a client sends after its server has answered. */
  roundTrips = 0;

  constructor(
    private readonly stack: Stack,
    private readonly eachWayMs: number,
  ) {}

  /** Returns the settings with each Postgres address replaced by that of a delaying proxy. */
  async apply(settings: Record<string, string>): Promise<Record<string, string>> {
    const entries = Object.entries(settings).map(async ([name, url]) => [
      name,
      url.startsWith('postgres') ? await this.#before(new URL(url)) : url,
    ]);
    return Object.fromEntries(await Promise.all(entries));
  }

  async #before(url: URL): Promise<string> {
    const port = Number(url.port);
    const proxy = createServer((client) => {
      const server = connect(port, '127.0.0.1');
      let isAnswered = true;
      client.on('data', () => {
        if (isAnswered) this.roundTrips++;
        isAnswered = false;
      });
      server.on('data', () => {
        isAnswered = true;
      });
      this.#forward(client, server);
      this.#forward(server, client);
    });
    await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
    this.stack.defer(() => void proxy.close());
    return Object.assign(url, { port: (proxy.address() as AddressInfo).port }).href;
  }

  #forward(from: Socket, to: Socket): void {
    from.setNoDelay().on('error', () => {});
    from.on('data', (bytes) => setTimeout(() => to.write(bytes), this.eachWayMs));
    from.on('close', () => setTimeout(() => to.destroy(), this.eachWayMs));
  }
}
