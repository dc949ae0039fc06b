import { setTimeout as sleep } from 'node:timers/promises';
import { type ChannelContext, ChannelError } from '@recado/sdk';
import { SocketModeClient } from '@slack/socket-mode';
import { z } from 'zod';
import { clientOptions, SILENT, slackFailure } from './client.ts';

const SHORTEST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

interface Socket {
  appToken: string;
  apiUrl: string | undefined;
  log: ChannelContext<never>['log'];
  store(payload: unknown): Promise<void>;
}

interface Envelope {
  body: unknown;
  ack(): Promise<void>;
}

const Refresh = z.object({ type: z.literal('disconnect'), reason: z.enum(['warning', 'refresh_requested']) });

/** With its own reconnecting off, the SDK would hang up as soon as Slack asks for a new connection. */
class Client extends SocketModeClient {
  protected override async onWebSocketMessage(
    ...message: Parameters<SocketModeClient['onWebSocketMessage']>
  ): Promise<void> {
    if (isRefresh(message[0])) this.emit('refresh');
    else await super.onWebSocketMessage(...message);
  }
}

function isRefresh(frame: unknown): boolean {
  try {
    return Refresh.safeParse(JSON.parse(String(frame))).success;
  } catch {
    return false;
  }
}

/** Stays connected. The SDK's own reconnecting is off: it would end the process if Slack could not be reached. */
export async function keepSocketOpen(socket: Socket, signal: AbortSignal): Promise<void> {
  let previous: Client | undefined;
  for (let waitMs = SHORTEST_WAIT_MS; !signal.aborted; ) {
    try {
      const { client, isOver } = await connect(socket, signal);
      // The old connection is closed only once the new one is open, so that Slack always has one.
      void previous?.disconnect();
      previous = client;
      await isOver;
      waitMs = SHORTEST_WAIT_MS;
    } catch (error) {
      const err = slackFailure(error) ?? 'The socket was closed';
      // Recado makes a problem of what is thrown, and tries again.
      if (err instanceof ChannelError && err.code === 'token-refused') throw err;
      waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS);
      if (!signal.aborted) socket.log.warn({ err, waitMs }, 'Socket Mode could not connect to Slack');
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}

/** A connection is over when it ends, or when Slack asks for a new one, as it does every few hours. */
async function connect(
  { appToken, apiUrl, log, store }: Socket,
  signal: AbortSignal,
): Promise<{ client: Client; isOver: Promise<unknown> }> {
  const client = new Client({
    appToken,
    logger: SILENT,
    autoReconnectEnabled: false,
    clientOptions: clientOptions(apiUrl),
  });
  client.on('slack_event', async ({ body, ack }: Envelope) => {
    try {
      await store(body);
      await ack();
    } catch (err) {
      log.warn({ err }, 'an event was not acknowledged, so Slack will send it again');
    }
  });

  const disconnect = (): void => void client.disconnect();
  const forget = (): void => signal.removeEventListener('abort', disconnect);
  const isOver = new Promise((resolve) => client.once('disconnected', resolve).once('refresh', resolve));
  signal.addEventListener('abort', disconnect);
  client.once('disconnected', forget);
  await client.start().catch((error: unknown) => {
    forget();
    throw error;
  });
  log.info({}, 'Socket Mode is connected to Slack');
  return { client, isOver };
}
