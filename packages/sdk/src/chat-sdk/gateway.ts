// Discord's Gateway: a connection on which messages come once, and are not acknowledged.
import { ChannelError } from '../channels/error.ts';
import type { Adapter } from './adapter.ts';
import { observed } from './host.ts';
import type { Recado } from './incoming.ts';
import { observerFor, type Store } from './receive.ts';

/** The longest that a timer can wait. The adapter then closes the connection, and it is opened again. */
const CONNECTION_MS = 2 ** 31 - 1;
const STORE_RETRY = { attempts: 60, pauseMs: 2_000 };
/** The pause doubles with each failed login, since Discord resets the token of a bot that tries 1,000 times in a day. */
const LOGIN_PAUSE_MS = { first: 1_000, longest: 600_000 };

/** It ends early when the signal aborts. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return process
    .getBuiltinModule('node:timers/promises')
    .setTimeout(ms, undefined, { signal })
    .catch(() => {});
}

/** Gives the channel's `listen`, which Recado calls again after each failure. */
export function gatewayListener(
  started: () => Promise<Adapter>,
): (recado: Recado, signal: AbortSignal) => Promise<void> {
  let pauseMs = 0;
  return async (recado, signal) => {
    await pause(pauseMs, signal);
    if (signal.aborted) return;
    const cause = await stayConnected(await started(), recado, signal);
    pauseMs = cause ? Math.min(pauseMs * 2 || LOGIN_PAUSE_MS.first, LOGIN_PAUSE_MS.longest) : 0;
    if (!signal.aborted)
      throw new ChannelError('unavailable', `The Gateway has closed: ${cause ?? 'its time was up'}`);
  };
}

/** Gives the last error that the adapter logged, since it throws none, even for a wrong token. */
async function stayConnected(adapter: Adapter, recado: Recado, signal: AbortSignal): Promise<unknown> {
  const { observer, threads } = observerFor(adapter, recado, (store) =>
    storeWithRetries(store, recado, signal),
  );
  let cause: unknown;
  function problem(summary: string, error: unknown): void {
    cause = error;
    observer.problem(summary, error);
  }
  const connections: Promise<unknown>[] = [];
  await observed({ ...observer, problem }, async () =>
    adapter.startGatewayListener?.({ waitUntil: (task) => connections.push(task) }, CONNECTION_MS, signal),
  );
  await Promise.all(connections);
  await threads.ended();
  return cause;
}

async function storeWithRetries(store: Store, recado: Recado, signal: AbortSignal): Promise<unknown> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await store();
    } catch {
      if (signal.aborted || attempt === STORE_RETRY.attempts)
        return recado.log.warn({}, 'a message from the Gateway could not be stored, and is lost');
      await pause(STORE_RETRY.pauseMs, signal);
    }
  }
}
