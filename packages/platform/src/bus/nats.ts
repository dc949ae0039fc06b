import { SERVICES } from '@recado/contracts';
import { type ConnectionOptions, connect, Events, type Msg, type NatsConnection } from 'nats';
import { StartupError, type Stop, waitForServer } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { pack, unpack } from './pages.ts';
import { Streams } from './streams.ts';
import type { Transport } from './transport.ts';

export async function connectNats(url: string, log: Log): Promise<Transport> {
  const options = {
    ...serversIn(url),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    pingInterval: 10_000,
  };
  const nats = await waitForServer('NATS_URL', () => connect({ ...options, noAsyncTraces: true }));
  const manager = await nats.jetstreamManager().catch(() => {
    throw new StartupError('The server in NATS_URL has no JetStream. Start it with --jetstream.');
  });
  const streams = new Streams(nats, manager, log);
  for (const service of SERVICES) await streams.ensure(service);
  const isConnected = watch(nats, log);

  function subscribe(
    subject: string,
    group: string | undefined,
    handle: (text: string, message: Msg) => unknown,
  ): Stop {
    const callback = (error: unknown, message: Msg): void => {
      if (error) return;
      unpack(nats, message)
        .then((text) => handle(text, message))
        .catch((err: unknown) => log.warn({ err, subject }, 'a message from NATS was not handled'));
    };
    const subscription = nats.subscribe(subject, { queue: group, callback });
    return () => subscription.unsubscribe();
  }

  return {
    publish: (envelope) => streams.publish(envelope),
    consume: (receiver, commit) => streams.consume(receiver, commit),
    oldestWaiting: (receiver) => streams.oldestWaiting(receiver),
    purge: (owner) => streams.purge(owner),

    async request(subject, text, timeout) {
      if (!isConnected()) throw new Error('NATS is away');
      const { data, headers } = pack(nats, text);
      return unpack(nats, await nats.request(subject, data, { timeout, headers }));
    },
    respond: (subject, answer) =>
      subscribe(subject, 'responders', async (text, message) => {
        const { data, headers } = pack(nats, await answer(text));
        message.respond(data, { headers });
      }),

    broadcast(subject, text) {
      if (!isConnected()) return;
      const { data, headers } = pack(nats, text);
      nats.publish(subject, data, { headers });
    },
    listen: (subject, hear, group) => subscribe(subject, group, hear),

    async check() {
      if (!isConnected()) throw new Error('Not connected');
    },
    async close() {
      if (isConnected()) await nats.flush().catch(() => {});
      await nats.close();
    },
  };
}

/** Takes one address or several with commas. The client ignores credentials in a URL, so they are lifted out. */
function serversIn(setting: string): ConnectionOptions {
  const addresses = setting
    .split(',')
    .map((address) => (address.includes('://') ? address : `nats://${address}`));
  if (!addresses.every((address) => URL.canParse(address))) {
    throw new StartupError('NATS_URL must look like nats://host:4222.');
  }
  const urls = addresses.map((address) => new URL(address));
  const [user, pass] = [urls[0]?.username, urls[0]?.password].map((part) => decodeURIComponent(part ?? ''));
  return {
    servers: urls.map(({ host }) => host),
    ...(urls[0]?.protocol === 'tls:' && { tls: {} }),
    ...(user && (pass ? { user, pass } : { token: user })),
  };
}

function watch(nats: NatsConnection, log: Log): () => boolean {
  let connected = true;
  void (async (): Promise<void> => {
    for await (const { type } of nats.status()) {
      if (type !== Events.Disconnect && type !== Events.Reconnect) continue;
      connected = type === Events.Reconnect;
      log.warn(connected ? 'NATS is back' : 'NATS is away; reconnecting');
    }
  })();
  return () => connected && !nats.isClosed();
}
