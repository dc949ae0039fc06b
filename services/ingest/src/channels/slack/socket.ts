import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@recado/contracts';
import type { Log, Stop } from '@recado/platform';
import { SocketModeClient } from '@slack/socket-mode';
import { clientOptions, SILENT, slackFailure } from './client.ts';

const SHORTEST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

interface Socket {
  appToken: string;
  apiUrl: string | undefined;
  log: Log;
  store(payload: unknown): Promise<void>;
}

interface Envelope {
  body: unknown;
  ack(): Promise<void>;
}

/** Stays connected. The SDK's own reconnecting is off: it would end the process if Slack could not be reached. */
export function keepSocketOpen(socket: Socket): Stop {
  const stopping = new AbortController();
  const { signal } = stopping;
  void (async (): Promise<void> => {
    for (let waitMs = SHORTEST_WAIT_MS; !signal.aborted; ) {
      try {
        await connectOnce(socket, signal);
        waitMs = SHORTEST_WAIT_MS;
      } catch (error) {
        waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS);
        const err = slackFailure(error) ?? 'The socket was closed';
        if (!signal.aborted) socket.log.warn({ err, waitMs }, 'Socket Mode could not connect to Slack');
      }
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  })();
  return () => stopping.abort();
}

/** Returns when the connection ends, as Slack makes it do every few hours. */
async function connectOnce({ appToken, apiUrl, log, store }: Socket, signal: AbortSignal): Promise<void> {
  const client = new SocketModeClient({
    appToken,
    logger: SILENT,
    autoReconnectEnabled: false,
    clientOptions: clientOptions(apiUrl),
  });
  client.on('slack_event', async ({ body, ack }: Envelope) => {
    try {
      await store(body).catch((err: unknown) => {
        if (!(err instanceof Refusal)) throw err;
        log.warn({ err }, 'an event from Slack was refused');
      });
      await ack();
    } catch (err) {
      log.warn({ err }, 'an event was not acknowledged, so Slack will send it again');
    }
  });

  const disconnect = (): void => void client.disconnect();
  const ended = new Promise((resolve) => client.once('disconnected', resolve));
  signal.addEventListener('abort', disconnect);
  try {
    await client.start();
    log.info('Socket Mode is connected to Slack');
    await ended;
  } finally {
    signal.removeEventListener('abort', disconnect);
  }
}
