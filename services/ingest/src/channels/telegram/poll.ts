// Long polling. Telegram serves one poller, so the copies of ingest take a lease, and only its holder asks.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyOf, Refusal } from '@recado/contracts';
import { type Dependency, every, Outage, type ServiceContext, type Stop, sql } from '@recado/platform';
import { Busy } from '../../replies/sender.ts';
import { type Access, clientFor } from './client.ts';
import { UPDATE_KINDS } from './updates.ts';

const WAIT_SECONDS = 25;
const LEASE_MS = 10_000;
const RENEW_MS = 4_000;
const RETRY_MS = 2_000;
const PAUSE_MS = 250;

type Store = (update: unknown) => Promise<void>;

export function keepPolling(context: ServiceContext, app: string, access: Access, store: Store): Stop {
  const { db, log } = context;
  const [key, lease] = [keyOf('telegram', app), randomUUID()];
  const { now } = db;
  const takeLease = sql`
    insert into ingest_pollers as poller (key, lease, held_until) values (${key}, ${lease}, ${now} + ${LEASE_MS})
    on conflict (key) do update set lease = excluded.lease, held_until = excluded.held_until
    where poller.lease = ${lease} or poller.held_until < ${now}`;
  let polling: { stopping: AbortController; isOver: Promise<void> } | undefined;

  async function stopPolling(): Promise<void> {
    polling?.stopping.abort();
    await polling?.isOver;
    polling = undefined;
  }

  const stopLeasing = every(RENEW_MS, async () => {
    // The leases of all apps are renewed at the same moment, and so share one commit.
    const taken = await context.store.inBatch(key, (tx) => tx.run(takeLease)).catch(() => 0);
    if (!taken) return stopPolling();
    if (polling) return;
    log.info({ app }, 'this copy polls Telegram');
    const stopping = new AbortController();
    polling = { stopping, isOver: poll(context, app, access, store, stopping.signal) };
  });

  return async () => {
    await stopLeasing();
    await stopPolling();
    await db.run(sql`delete from ingest_pollers where key = ${key} and lease = ${lease}`).catch(() => {});
  };
}

/** Sending an offset acknowledges the updates before it, so it moves only once they are stored. The rest come again. */
async function poll(
  { outages, log }: ServiceContext,
  app: string,
  access: Access,
  store: Store,
  signal: AbortSignal,
): Promise<void> {
  const call = clientFor(access, WAIT_SECONDS);
  const telegram: Dependency = {
    kind: 'channel',
    name: `The polling of Telegram for ${app}`,
    diagnose: (error) =>
      signal.aborted ? undefined : { retryAfterMs: error instanceof Busy ? error.retryAfterMs : undefined },
  };
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});
  const skipRefused = (err: unknown): void => {
    if (!(err instanceof Refusal)) throw err;
    log.warn({ app, err }, 'an update from Telegram was refused');
  };

  let offset: number | undefined;
  // After a failure the next poll returns at once, so that the outage soon leaves the status.
  for (let isHealthy = false; !signal.aborted; ) {
    try {
      const asking = { offset, timeout: isHealthy ? WAIT_SECONDS : 0, allowed_updates: UPDATE_KINDS };
      const updates = await outages.call(telegram, { waitedMs: 0, skipsPause: true }, () =>
        call(signal, (api, signal) => api.getUpdates(asking, signal)),
      );
      // After an idle week the ids start anew, perhaps lower, so an offset is used only once.
      offset = undefined;
      for (const update of updates) {
        await store(update).catch(skipRefused);
        offset = update.update_id + 1;
      }
      if (updates.length === 0) await pause(PAUSE_MS);
      isHealthy = true;
    } catch (err) {
      isHealthy = false;
      if (!(err instanceof Outage || signal.aborted))
        log.warn({ app, err }, 'an update from Telegram was not stored');
      await pause(err instanceof Outage ? err.delayMs : RETRY_MS);
    }
  }
}
