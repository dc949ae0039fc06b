// While the event loop is blocked, a separate thread renews the process's leases. If the process is killed or frozen,
// the thread stops too and the leases expire.
import { Worker as Thread } from 'node:worker_threads';
import type { ServiceName } from '@recado/contracts';
import type { Log } from '../log.ts';

const ENTRY = new URL('lease-renewer-thread.js', import.meta.url);

export interface LeaseRenewerSettings {
  service: ServiceName;
  databaseUrl: string;
  leaseMs: number;
  /** What all the leases of this worker begin with. */
  leasePrefix: string;
}

export class LeaseRenewer {
  readonly #thread: Thread;

  constructor(workerData: LeaseRenewerSettings, log: Log) {
    this.#thread = new Thread(ENTRY, { workerData });
    this.#thread
      .on('error', (err) => log.warn({ err }, 'no leases will be kept while the event loop is blocked'))
      .unref();
  }

  /** Tells the thread that the event loop is not blocked. */
  heartbeat(): void {
    this.#thread.postMessage(null);
  }

  stop(): Promise<unknown> {
    return this.#thread.terminate();
  }
}
