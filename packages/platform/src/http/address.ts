import { once } from 'node:events';
import { createServer } from 'node:net';
import { messageOf } from '@recado/text';
import { StartupError } from '../lifecycle.ts';

export const isLoopback = (host: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

export function requireKeysBeyondLoopback(host: string, missing: string[]): void {
  if (missing.length > 0 && !isLoopback(host))
    throw new StartupError(`HOST ${host} is not loopback, so ${missing.join(' and ')} must be set.`);
}

/** Tries the port before any service starts, since a process that is about to fail should take no work. */
export async function requireFreePort(host: string, port: number, setting: string): Promise<void> {
  const probe = createServer();
  await once(probe.listen({ host, port }), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new StartupError(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is already in use. Stop what is using it, or set ${setting} to another port.`
        : `Cannot listen on HOST ${host} and ${setting} ${port}: ${messageOf(error)}`,
    );
  });
  probe.close();
}
