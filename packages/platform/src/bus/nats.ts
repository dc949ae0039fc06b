import { readFileSync } from 'node:fs';
import { REQUIRED_SERVICES, type ServiceName } from '@recado/contracts';
import {
  type ConnectionOptions,
  connect,
  credsAuthenticator,
  ErrorCode,
  Events,
  type JetStreamManager,
  type Msg,
  type NatsConnection,
  type NatsError,
} from 'nats';
import { every, StartupError, type Stop, waitForServer } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { splitTls, tlsOptions } from '../tls.ts';
import { pack, unpack } from './pages.ts';
import { Streams } from './streams.ts';
import { ANNOUNCE_MS, type Transport } from './transport.ts';

interface NatsAddress {
  /** One address, or several with commas. */
  url: string;
  /** The path of a `.creds` file. */
  credentials?: string;
}

/** An optional service has a stream only once it is among the `running` of some process, since an account may limit streams. */
export async function connectNats(
  address: NatsAddress,
  log: Log,
  namespace?: string,
  running: ServiceName[] = [],
): Promise<Transport> {
  const { nats, manager } = await waitForServer('NATS_URL', () => dialNats(address));
  const inNamespace = (subject: string): string => (namespace ? `${namespace}.${subject}` : subject);
  const streams = new Streams(nats, manager, log, namespace);
  const receivers = [...new Set([...REQUIRED_SERVICES, ...running])];
  await waitForServer('NATS_URL', () => Promise.all(receivers.map((service) => streams.prepare(service))));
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
    const subscription = nats.subscribe(inNamespace(subject), { queue: group, callback });
    return () => subscription.unsubscribe();
  }

  function broadcast(subject: string, text: string): void {
    if (!isConnected()) return;
    const { data, headers } = pack(nats, text);
    nats.publish(inNamespace(subject), data, { headers });
  }

  return {
    publish: (envelope) => streams.publish(envelope),
    consume: (receiver, commit) => streams.consume(receiver, commit),
    oldestWaiting: (receiver) => streams.oldestWaiting(receiver),
    purge: (owner) => streams.purge(owner),

    async request(subject, text, timeout) {
      if (!isConnected()) throw new Error('NATS is away');
      const { data, headers } = pack(nats, text);
      return unpack(nats, await nats.request(inNamespace(subject), data, { timeout, headers }));
    },
    respond: (subject, answer) =>
      subscribe(subject, 'responders', async (text, message) => {
        const { data, headers } = pack(nats, await answer(text));
        message.respond(data, { headers });
      }),

    broadcast,
    listen: (subject, hear, group) => subscribe(subject, group, hear),
    announce: (_copy, subject, text) => every(ANNOUNCE_MS, async () => broadcast(subject, text)),

    async check() {
      if (!isConnected()) throw new Error('Not connected');
    },
    async close() {
      if (isConnected()) await nats.flush().catch(() => {});
      await nats.close();
    },
  };
}

export async function dialNats({
  url,
  credentials,
}: NatsAddress): Promise<{ nats: NatsConnection; manager: JetStreamManager }> {
  const nats = await connect({
    ...serversIn(url),
    ...(credentials && { authenticator: credsAuthenticator(readCredentials(credentials)) }),
    timeout: 10_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    // A connection that has fallen silent is replaced after two pings without an answer.
    pingInterval: 4_000,
    noAsyncTraces: true,
  }).catch((error: NatsError) => {
    throw error.code === ErrorCode.ServerOptionNotAvailable ? new Error('It does not offer TLS') : error;
  });
  const manager = await nats.jetstreamManager().catch(async (error: NatsError) => {
    await nats.close();
    if (error.code !== ErrorCode.JetStreamNotEnabled || error.api_error?.err_code === NO_LEADER_YET)
      throw error;
    throw new StartupError('The server in NATS_URL has no JetStream. Start it with --jetstream.');
  });
  return { nats, manager };
}

const NO_LEADER_YET = 10008;

function readCredentials(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    // The message would repeat the setting, which may by mistake be the secret itself.
    const { code } = error as NodeJS.ErrnoException;
    throw new StartupError(`NATS_CREDS must be the path of a .creds file (${code}).`);
  }
}

/** The NATS client ignores a URL's scheme and credentials, so they are passed as options. */
function serversIn(setting: string): ConnectionOptions {
  const addresses = setting
    .split(/\s*,\s*/)
    .map((address) => splitTls(address.includes('://') ? address : `nats://${address}`));
  if (!addresses.every(({ url }) => /^(nats|tls):/i.test(url) && URL.canParse(url)))
    throw new StartupError('NATS_URL must look like nats://host:4222 or tls://host:4222.');
  const urls = addresses.map(({ url }) => new URL(url));
  const [user, pass] = [urls[0]?.username, urls[0]?.password].map((part) => decodeURIComponent(part ?? ''));
  const tls = addresses.find(({ tls }) => tls)?.tls;
  return {
    servers: urls.map(({ host }) => host),
    ...(urls.some(({ protocol }) => protocol === 'tls:') && { tls: {} }),
    ...(tls && { tls: tlsOptions(tls) as ConnectionOptions['tls'] }),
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
