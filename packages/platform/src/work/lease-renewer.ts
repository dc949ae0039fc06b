// A process whose event loop is blocked is busy, not dead. A thread of its own keeps its leases meanwhile. A process
// that is killed or frozen takes the thread with it.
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

  /** Says that the event loop is turning. */
  reassure(): void {
    this.#thread.postMessage(null);
  }

  stop(): Promise<unknown> {
    return this.#thread.terminate();
  }
}
