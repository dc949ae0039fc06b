// A connection can fall silent without closing, as when a NAT forgets it or a failover moves the server. A timeout
// cannot distinguish that from a long migration, so the server is asked, on a new connection, what it is running.
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../log.ts';
import type { Connection } from './driver.ts';

/** How long a statement may be silent before the server is asked about it, and how long it has to answer that. */
export const QUIET_MS = 5_000;
/** The wait for an answer that left the server just before the check. */
export const IN_TRANSIT_MS = 1_000;

const FELL_SILENT = 'FELL_SILENT';
const fellSilent = (): Error =>
  Object.assign(new Error('The connection to the database fell silent'), { code: FELL_SILENT });

export const hasFallenSilent = (error: unknown): boolean =>
  (error as { code?: unknown } | undefined)?.code === FELL_SILENT;

/** A statement that the server is working on, and the id of its connection. */
export interface Working {
  id: number;
  text: string | null;
}

interface WatchedServer {
  /** Gives `unsure` if the server is up but refuses the check, as when it has no room for another connection. */
  working(): Promise<Working[] | 'unsure'>;
  /** Ends the server's side of these connections, which would otherwise keep their locks and count against its limit. */
  end?(ids: number[]): Promise<unknown>;
}

/** Watches the connections of one pool. */
export class SilenceWatch {
  /** With the id of each connection. */
  readonly #idle = new Map<Socket, number | undefined>();
  #asking?: Promise<Working[] | 'unsure'>;

  constructor(
    private readonly server: WatchedServer,
    private readonly log?: Log,
  ) {}

  /** Behind a pooler the connection's `id` means nothing to the server, and a statement is known `byText`. */
  over(connection: Connection, socket: Socket, { id, byText }: { id?: number; byText: boolean }): Connection {
    const pending: string[] = [];
    const isMine = (one: Working): boolean =>
      one.id === id || (byText && pending.some((text) => startAlike(text, one.text)));

    const onQuiet = async (): Promise<void> => {
      const heard = socket.bytesRead;
      const isWaiting = (): boolean => pending.length > 0 && socket.bytesRead === heard;
      if (!isWaiting()) return;
      const working = await this.#working();
      await sleep(IN_TRANSIT_MS);
      if (!isWaiting()) return;
      if (working === 'unsure' || working.some(isMine)) {
        socket.setTimeout(QUIET_MS);
        return;
      }
      this.log?.warn('a connection to the database fell silent; reconnecting');
      // The idle connections are probably dead too, and finding that out one by one would take minutes.
      const ids = [id, ...this.#idle.values()].filter((one) => one !== undefined);
      for (const dead of [socket, ...this.#idle.keys()]) dead.destroy(fellSilent());
      if (ids.length > 0) this.server.end?.(ids).catch(() => {});
    };

    if (!this.#idle.delete(socket)) socket.once('close', () => this.#idle.delete(socket));
    socket.setTimeout(QUIET_MS).on('timeout', onQuiet);
    return {
      query(text, values) {
        pending.push(text);
        return connection.query(text, values).finally(() => pending.shift());
      },
      release: () => {
        socket.setTimeout(0).off('timeout', onQuiet);
        if (!socket.destroyed) this.#idle.set(socket, id);
        connection.release();
      },
    };
  }

  #working(): Promise<Working[] | 'unsure'> {
    this.#asking ??= this.server
      .working()
      .catch(() => [])
      .finally(() => {
        this.#asking = undefined;
      });
    return this.#asking;
  }
}

/** Servers cut a long statement short, and MySQL has the values in place of the question marks. */
function startAlike(sent: string, shown: string | null): boolean {
  const [ours = '', theirs] = [sent.split('?')[0]?.trim(), shown?.trim()];
  return theirs ? ours.startsWith(theirs) || theirs.startsWith(ours) : false;
}
