import { randomUUID } from 'node:crypto';
import type { ServiceName } from '@recado/contracts';
import type { Queue, Worker, WorkerOptions } from 'bullmq';
import type { Log } from '../log.ts';

export const QUEUE_NAMES: Record<ServiceName, string> = {
  ingest: 'deliveries',
  agent: 'turns',
  memory: 'archives',
  embedding: 'embeddings',
};

/** A job says only where to look: at a lane of the inbox, or at a chore. The work itself is in the database. */
export type WakeUp = { lane: string } | { chore: string };

export type WorkerSettings = Omit<WorkerOptions, 'connection'>;

/** Where BullMQ keeps its jobs: in Redis, or in the embedded Postgres. */
export interface QueueBackend {
  queue(name: string): Queue<WakeUp>;
  worker(
    name: string,
    work: (job: { data: WakeUp }) => Promise<void>,
    settings: WorkerSettings,
  ): Worker<WakeUp>;
  /** Throws if the backend cannot be reached. */
  check(): Promise<void>;
  close(): Promise<void>;
}

const RETENTION = { removeOnComplete: { count: 200 }, removeOnFail: { count: 500 } };

/** Adds wake-ups to a service's queue. One that is lost costs time only: the sweep makes another. */
export class Waker {
  readonly #queue: Queue<WakeUp>;
  readonly #log: Log;
  /** Part of every deduplication id, so that a job left active by an earlier process swallows none of ours. */
  readonly #process = randomUUID().slice(0, 8);

  constructor(queue: Queue<WakeUp>, log: Log) {
    this.#queue = queue;
    this.#log = log;
  }

  /** At most one job with this `id` waits at a time, and one more follows a job that is already running. */
  now(name: string, wakeUp: WakeUp, id: string): void {
    const deduplication = { id: `${id}-${this.#process}`, keepLastIfActive: true };
    this.#queue.add(name, wakeUp, { ...RETENTION, deduplication }).catch(this.#lost);
  }

  /** Not deduplicated, because a delayed job would swallow the wake-ups that should come before it. */
  later(name: string, wakeUp: WakeUp, delayMs: number): void {
    this.#queue.add(name, wakeUp, { ...RETENTION, delay: delayMs }).catch(this.#lost);
  }

  readonly #lost = (err: unknown): void => this.#log.debug({ err }, 'a wake-up was not queued');
}
