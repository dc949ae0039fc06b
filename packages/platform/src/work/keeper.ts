// A process whose event loop is blocked is busy, not dead. A thread of its own keeps its leases meanwhile. A process
// that is killed or frozen takes the thread with it.
import { Worker as Thread } from 'node:worker_threads';
import type { ServiceName } from '@recado/contracts';
import type { Log } from '../log.ts';
import type { Claimed } from './inbox.ts';

const ENTRY = new URL('keeper-thread.js', import.meta.url);

export interface KeeperSettings {
  service: ServiceName;
  databaseUrl: string;
  leaseMs: number;
}

/** Sent at a task's start, with each of its heartbeats, and at its end. */
export interface KeeperNews extends Pick<Claimed, 'lane' | 'lease'> {
  isHeld: boolean;
}

export class Keeper {
  readonly #thread: Thread;

  constructor(workerData: KeeperSettings, log: Log) {
    this.#thread = new Thread(ENTRY, { workerData });
    this.#thread
      .on('error', (err) => log.warn({ err }, 'no leases will be kept while the event loop is blocked'))
      .unref();
  }

  tell({ lane, lease }: Claimed, isHeld: boolean): void {
    this.#thread.postMessage({ lane, lease, isHeld } satisfies KeeperNews);
  }

  stop(): Promise<unknown> {
    return this.#thread.terminate();
  }
}
