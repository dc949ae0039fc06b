// Channels that Recado connects to. A service allows one poller, so the copies of ingest take a lease, and only its holder asks.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyOf, Refusal } from '@recado/contracts';
import { type Dependency, every, Outage, type Stop, sql } from '@recado/platform';
import { isChannelError } from '@recado/sdk/channels/error';
import pTimeout from 'p-timeout';
import type { Ingest } from '../../inputs/order.ts';
import type { AppChannel } from '../channel.ts';
import { contextFor, inSendersOrder, type Runner, withContext } from './context.ts';

const LEASE_MS = 10_000;
const RENEW_MS = 4_000;
const RETRY_MS = 2_000;
/** After a poll that brought nothing. */
const PAUSE_MS = 250;
const MAX_POLL_MS = 300_000;

const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

export function keepListening(ingest: Ingest, channel: AppChannel): Stop {
  const stopping = new AbortController();
  const stopPolling = channel.definition.poll && keepPolling(ingest, channel);
  if (channel.definition.listen) void listen(ingest, channel, stopping.signal);
  return () => {
    stopping.abort();
    return stopPolling?.();
  };
}

/** With no request to answer, a refusal cannot reach the service. It would send the same again, ahead of everything else. */
const skippingRefusals =
  ({ log }: Ingest, { app, name }: AppChannel): Runner =>
  async (work) => {
    try {
      return await work();
    } catch (err) {
      if (!(err instanceof Refusal)) throw err;
      log.warn({ app, channel: name, err }, 'something from a channel was refused');
      return undefined;
    }
  };

async function listen(ingest: Ingest, channel: AppChannel, signal: AbortSignal): Promise<void> {
  const context = contextFor(ingest, channel, inSendersOrder(skippingRefusals(ingest, channel)));
  while (!signal.aborted) {
    try {
      await channel.definition.listen?.(context, signal);
      return;
    } catch (err) {
      if (signal.aborted) return;
      context.log.warn({ err }, 'a channel has lost its connection');
      const detail = `The connection to ${channel.title} for ${channel.app} has failed. The log says why`;
      await ingest.outages.report('channel', detail).catch(() => {});
      await pause(RETRY_MS, signal);
    }
  }
}

function keepPolling(ingest: Ingest, channel: AppChannel): Stop {
  const { db, log, store } = ingest;
  const { app, name } = channel;
  const key = keyOf(name, app);
  const lease = randomUUID();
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
    const taken = await store.inBatch(key, (tx) => tx.run(takeLease)).catch(() => 0);
    if (!taken) return stopPolling();
    if (polling) return;
    log.info({ app }, `this copy polls ${channel.title}`);
    const stopping = new AbortController();
    polling = { stopping, isOver: poll(ingest, channel, stopping.signal) };
  });

  return async () => {
    await stopLeasing();
    await stopPolling();
    await db.run(sql`delete from ingest_pollers where key = ${key} and lease = ${lease}`).catch(() => {});
  };
}

async function poll(ingest: Ingest, channel: AppChannel, signal: AbortSignal): Promise<void> {
  const { app, name, title, definition } = channel;
  const skipping = skippingRefusals(ingest, channel);
  while (!signal.aborted) {
    const round = { hasNews: false, hasOwnFault: false };
    const guard: Runner = (work) => {
      round.hasNews = true;
      return skipping(work).catch((error: unknown) => {
        round.hasOwnFault = true;
        throw error;
      });
    };
    const service: Dependency = {
      kind: 'channel',
      name: `The polling of ${title} for ${app}`,
      diagnose: (error) =>
        signal.aborted || round.hasOwnFault
          ? undefined
          : { retryAfterMs: isChannelError(error) ? error.details.retryAfterMs : undefined },
    };
    const limit = { milliseconds: MAX_POLL_MS, message: `${title} did not answer in time`, signal };
    try {
      await ingest.outages.call(service, { waitedMs: 0, skipsPause: true }, () =>
        withContext(
          ingest,
          channel,
          (context) => pTimeout(Promise.resolve(definition.poll?.(context, signal)), limit),
          guard,
        ),
      );
      if (!round.hasNews) await pause(PAUSE_MS, signal);
    } catch (err) {
      if (!(err instanceof Outage || signal.aborted))
        ingest.log.warn({ app, channel: name, err }, 'what a poll brought was not stored');
      await pause(err instanceof Outage ? err.delayMs : RETRY_MS, signal);
    }
  }
}
