// The proxies in front of the servers run in a process of their own. Beside thousands of clients, in the same event
// loop, they would add a tenth of a second to every round trip.
import { fork } from 'node:child_process';
import { firstMessage, THROUGH_JITI } from '../speed/children.ts';

export interface Silence {
  /** The setting that holds the server's address. */
  setting: string;
  /** When to close the server's side of the silent connections. By default, never. */
  dropAfterMs?: number;
}

export interface Proxies {
  /** The servers' settings, by way of the proxies. */
  urls: Record<string, string>;
  silence(silence: Silence): void;
  close(): void;
}

export async function startProxies(direct: NodeJS.ProcessEnv): Promise<Proxies> {
  const child = fork(new URL('proxies-child.ts', import.meta.url), {
    ...THROUGH_JITI,
    env: { SERVERS: JSON.stringify(direct) },
  });
  const urls = await firstMessage<Proxies['urls']>(child);
  return { urls, silence: (silence) => child.send(silence), close: () => child.kill() };
}
