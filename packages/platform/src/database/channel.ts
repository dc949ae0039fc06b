// LISTEN and NOTIFY on one connection outside the pool, so that a message never waits for the pool.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import pTimeout from 'p-timeout';
import pg from 'pg';
import type { Channel, ChannelListener } from '../bus/postgres-peers.ts';
import type { Log } from '../log.ts';
import { CONNECT_MS } from './driver.ts';
import { connectionOptions, ownBackend, withPostgres } from './postgres.ts';
import { IN_TRANSIT_MS, QUIET_MS } from './silence.ts';

const RECONNECT_MS = 500;
/** A notification holds under 8,000 bytes, which include the sender's id and a number. */
const PART_BYTES = 7_900;
/** The `application_name` of a listening connection is this, and then its copy's id. */
const NAME_PREFIX = 'recado listener ';

/**
 * Postgres keeps each notification until every listener has read it, and refuses new ones once it holds 8 GB. The TCP
 * settings make it drop a listener that has stopped reading, or whose host is gone.
 */
const SETTINGS = `
  set synchronous_commit = off; set tcp_user_timeout = '60s';
  set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10`;
/** A connection that fell silent is still open on the server, and counts against its limit. */
const END_EARLIER = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where application_name = $1 and usename = session_user and pid <> pg_backend_pid()`;
/** `state_change` is hidden for the connections of another role, which then never count as quiet. */
const MEMBERS = `
  select substr(application_name, ${NAME_PREFIX.length + 1}) as id,
    coalesce(1000 * extract(epoch from now() - max(state_change)), 0)::float8 as "quietMs"
  from pg_stat_activity
  where datname = current_database() and starts_with(application_name, '${NAME_PREFIX}') and application_name <> $1
  group by application_name`;
/** The notifications of one transaction arrive in order, with no others between them. */
const NOTIFY = 'select count(pg_notify($1, part)) from unnest($2::text[]) as part';

export class PostgresChannel implements Channel {
  readonly #id = randomUUID();
  readonly #applicationName = NAME_PREFIX + this.#id;
  readonly #oneAtATime = new Mutex();
  #client?: pg.Client;
  #isClosed = false;

  /** Postgres lets any role listen and notify on any channel, so `name` must be a secret. */
  constructor(
    private readonly url: string,
    private readonly name: string,
    private readonly log: Log,
  ) {}

  get isOpen(): boolean {
    return this.#client !== undefined;
  }

  async open(listener: ChannelListener): Promise<void> {
    const options = { ...connectionOptions(this.url), connectionTimeoutMillis: CONNECT_MS };
    const client = new pg.Client(options).on('error', () => {});
    client.on('notification', this.#joinParts(listener));
    await client.connect();
    const name = `set application_name = ${pg.escapeLiteral(this.#applicationName)}`;
    await run(client, `${SETTINGS}; listen ${pg.escapeIdentifier(this.name)}`);
    // Other copies go by the name, so it is set only once this copy listens.
    await run(client, name);
    await run(client, END_EARLIER, [this.#applicationName]);
    if (this.#isClosed) return client.end();
    this.#client = client.once('end', () => void this.#reopen(listener));
  }

  async send(text: string): Promise<void> {
    const parts = splitByBytes(text, PART_BYTES);
    // Each part says how many follow. That also keeps Postgres from dropping one that repeats an earlier part.
    await this.#query(NOTIFY, [
      this.name,
      parts.map((part, at) => `${this.#id} ${parts.length - at - 1} ${part}`),
    ]);
  }

  members(): Promise<{ id: string; quietMs: number }[]> {
    return this.#query(MEMBERS, [this.#applicationName]);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const client = this.#client;
    this.#client = undefined;
    if (client) await pTimeout(client.end(), { milliseconds: IN_TRANSIT_MS, message: false });
  }

  #query<Row>(text: string, values: unknown[]): Promise<Row[]> {
    return this.#oneAtATime.runExclusive(() => {
      if (!this.#client) throw new Error('The listening connection is closed');
      return run<Row>(this.#client, text, values);
    });
  }

  #joinParts(listener: ChannelListener): (notification: pg.Notification) => void {
    const parts: string[] = [];
    return ({ payload = '' }) => {
      const [from = '', following = ''] = payload.split(' ', 2);
      if (from === this.#id) return;
      parts.push(payload.slice(from.length + following.length + 2));
      if (Number(following) > 0) return;
      try {
        listener.hear(from, parts.splice(0).join(''));
      } catch {
        // The error may quote the notification, and so a user's words.
        this.log.warn('a notification could not be read');
      }
    };
  }

  async #reopen(listener: ChannelListener): Promise<void> {
    this.#client = undefined;
    if (!this.#isClosed) this.log.warn('the connection that hears other copies was lost; reconnecting');
    while (!this.#isClosed) {
      await this.open(listener).catch((err: unknown) => this.log.debug({ err }, 'cannot listen yet'));
      if (this.isOpen) {
        this.log.info('this copy hears other copies again');
        return listener.reopened();
      }
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }
}

/** Closes the connection if the statement fails, or if it gets no answer. */
async function run<Row>(client: pg.Client, text: string, values?: unknown[]): Promise<Row[]> {
  try {
    return (await inTime(client.query(text, values))).rows;
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

/** After a blocked event loop, timers fire before sockets are read. The second wait lets such an answer count. */
const inTime = <T>(answer: Promise<T>): Promise<T> =>
  pTimeout(answer, {
    milliseconds: QUIET_MS,
    fallback: () => pTimeout(answer, { milliseconds: IN_TRANSIT_MS }),
  });

/** Cuts between characters, into parts that take at most this many bytes in UTF-8. */
export function splitByBytes(text: string, bytes: number): string[] {
  const encoder = new TextEncoder();
  const room = new Uint8Array(bytes);
  const parts: string[] = [];
  for (let at = 0; at < text.length; ) {
    const { read } = encoder.encodeInto(text.slice(at, at + bytes + 1), room);
    parts.push(text.slice(at, at + read));
    at += read;
  }
  return parts;
}

export const isBehindPooler = (url: string): Promise<boolean> =>
  withPostgres(url, async (client) => (await ownBackend(client)) === undefined, CONNECT_MS);

/** Whether a listener at `listenUrl` hears what is sent at `url`. It does not through a transaction pooler, or in another database. */
export function canHear(listenUrl: string, url: string): Promise<boolean> {
  const probe = pg.escapeIdentifier(`recado_probe_${randomUUID()}`);
  async function listen(client: pg.Client): Promise<boolean> {
    await client.query(`listen ${probe}`);
    const heard = once(client, 'notification').then(
      () => true,
      () => false,
    );
    await withPostgres(url, (sender) => sender.query(`notify ${probe}`), CONNECT_MS);
    const isHeard = await inTime(heard).catch(() => false);
    await client.query(`unlisten ${probe}`);
    return isHeard;
  }
  return withPostgres(listenUrl, listen, CONNECT_MS);
}
