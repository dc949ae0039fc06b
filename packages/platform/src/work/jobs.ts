// A BullMQ job is added for a fact when it is next in its lane. The work itself is in the database, so a lost job only
// costs time: the sweep adds another.
import { type Owner, type ServiceName, type Subject, subjectOf } from '@recado/contracts';
import { Mutex } from 'async-mutex';
import { DelayedError, type Job, type Processor, type Queue, type Worker, type WorkerOptions } from 'bullmq';
import { batched } from '../batch.ts';
import type { Database } from '../database/database.ts';
import type { Log } from '../log.ts';
import type { Backlog } from '../store/backlog.ts';
import type { Head } from '../store/inbox.ts';
import type { Demand } from './demand.ts';
import { firstPriority, rankFairly, urgencyAt } from './fairness.ts';

export const QUEUE_NAMES: Record<ServiceName, string> = {
  ingest: 'deliveries',
  agent: 'turns',
  memory: 'archives',
  embedding: 'embeddings',
  reports: 'counts',
};

/** A job holds only ids, never a user's text. */
export interface JobData extends Subject {
  lane: string;
  fact: string;
  /** Why the job was last delayed. */
  error?: string;
  /** What an operator's Retry came to. */
  note?: string;
}

/** Where BullMQ keeps its jobs: in Redis, or in Postgres. */
export interface QueueBackend {
  queue(name: string): Queue<JobData>;
  worker(
    name: string,
    work: Processor<JobData>,
    settings: Omit<WorkerOptions, 'connection'>,
  ): Worker<JobData>;
  /** Throws if the backend cannot be reached, or takes no jobs. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** What becomes of a job. One that is `gone` leaves no trace. */
export type JobEnd =
  | { is: 'completed' | 'gone'; note?: string }
  | { is: 'failed'; error: string }
  | { is: 'delayed'; until: number; error?: string };

const KEPT = { removeOnComplete: { count: 200 }, removeOnFail: { count: 1_000 } };
/** On Postgres, trimming the completed jobs costs more than the rest of a job. So only one job in this many does it. */
const JOBS_PER_TRIM = 16;

const RANKS_PER_COMMIT = 250;
const WARN_EVERY_MS = 30_000;

const jobId = ({ owner, generation, id }: Head): string => `${owner}-${generation}-${id}`;

type JobStates = Parameters<Queue['getRanges']>[0];

interface JobParts {
  db: Database;
  backlog: Backlog;
  demand: Demand;
  leaseMs: number;
  log: Log;
}

export class Jobs {
  /** Lanes are ranked one batch at a time, so that each batch sees the one before. */
  readonly #ranking = new Mutex();
  #added = 0;
  #warnedAt = 0;

  constructor(
    readonly queue: Queue<JobData>,
    private readonly parts: JobParts,
  ) {}

  /** For facts that have just come to the head of their lane. A job that is there already stays, unless it has become more urgent. */
  add(heads: Head[]): Promise<unknown> {
    const adding = heads.map(async (head) => {
      const { urgency, priority: before } = head;
      if (before !== null && urgencyAt(before) <= urgency) {
        await this.#add(head, before);
        return;
      }
      const isShort = this.parts.demand.isShort(urgency) && before === null;
      const priority = (isShort ? undefined : await this.#rank(head.lane)) ?? firstPriority(urgency);
      const job = await this.#add(head, priority);
      if (before !== null) await job.changePriority({ priority });
    });
    return Promise.all(adding).catch(this.failed);
  }

  /** For facts that should run now, whatever has become of their jobs. Says whether any job had to be made again. */
  async ensure(heads: Head[]): Promise<boolean> {
    const ensure = async (head: Head): Promise<boolean> => {
      const job = await this.queue.getJob(jobId(head));
      if (job && !job.finishedOn) return this.#release(job, head).then(() => false);
      await job?.remove();
      return this.add([head]).then(() => true);
    };
    const leave = (err: unknown): void => this.parts.log.debug({ err }, 'a job was left to the sweep');
    return (await Promise.all(heads.map((head) => ensure(head).catch(leave)))).includes(true);
  }

  /** Moves these facts' jobs to the front of the queue. */
  async advance(heads: Head[]): Promise<void> {
    for (const head of heads) await (await this.queue.getJob(jobId(head)))?.changePriority({ priority: 0 });
  }

  /** Removes the jobs of an owner's earlier generations. False if one is still running. */
  async erase({ key, generation }: Owner): Promise<boolean> {
    const ids = await this.#listJobIds(key, [
      'active',
      'waiting',
      'delayed',
      'prioritized',
      'completed',
      'failed',
    ]);
    const older = ids.filter((id) => Number(id.split('-')[1]) < generation);
    return (await Promise.all(older.map((id) => this.queue.remove(id)))).every(Boolean);
  }

  /** Removes an owner's ended jobs whose data matches `about`. */
  async forget(owner: string, about: Subject): Promise<void> {
    for await (const job of this.#find(owner, about, ['completed', 'failed'])) await job.remove();
  }

  /** For a rebuild. A fact whose completed job is still kept gets no new one until a sweep, so its lane would crawl. */
  async removeCompleted(): Promise<void> {
    const ids = await this.queue.getRanges(['completed'], 0, -1);
    await Promise.all(ids.map((id) => this.queue.remove(id)));
  }

  /** Does what an operator's Retry does, to an owner's failed jobs whose data matches `about`. */
  async retryFailed(owner: string, about: Subject): Promise<void> {
    for await (const job of this.#find(owner, about, ['failed'])) await job.retry();
  }

  async *#find(owner: string, about: Subject, states: JobStates): AsyncGenerator<Job<JobData>> {
    for (const id of await this.#listJobIds(owner, states)) {
      const job = await this.queue.getJob(id);
      if (job && Object.entries(about).every(([name, value]) => job.data[name as keyof Subject] === value))
        yield job;
    }
  }

  async #add(head: Head, priority: number): Promise<Job<JobData>> {
    const data = { ...subjectOf(head.subject), lane: head.lane, fact: head.id };
    const removeOnComplete = this.#added++ % JOBS_PER_TRIM === 0 && KEPT.removeOnComplete;
    const adding = this.queue.add(head.type, data, {
      ...KEPT,
      removeOnComplete,
      jobId: jobId(head),
      priority,
    });
    this.parts.demand.added(head.urgency);
    return adding;
  }

  /** Gives no priority if the database fails, since a job out of its turn is better than none. */
  readonly #rank = batched(
    (lanes: string[]) =>
      this.#ranking.runExclusive(async () => {
        const { db, backlog } = this.parts;
        const ranks = await db.transaction((tx) => backlog.rank(tx, lanes, rankFairly)).catch(() => []);
        const priorities = new Map(ranks.map(({ lane, priority }) => [lane, priority]));
        return lanes.map((lane) => priorities.get(lane));
      }),
    () => this.#ranking.waitForUnlock(),
    RANKS_PER_COMMIT,
  );

  /** Ends a job's delay, or takes it from a worker that has died. BullMQ lets the token 0 pass for any worker's. */
  async #release(job: Job<JobData>, { lease }: Head): Promise<void> {
    if (job.delay > 0) return job.promote();
    const isAbandoned = lease !== null || Number(job.processedOn) < Date.now() - this.parts.leaseMs;
    if (isAbandoned && (await job.isActive())) await job.moveToWait('0');
  }

  async #listJobIds(owner: string, states: JobStates): Promise<string[]> {
    return (await this.queue.getRanges(states, 0, -1)).filter((id) => id.startsWith(`${owner}-`));
  }

  /** A queue that is in trouble fails every job, so only one failure in a while is a warning. */
  readonly failed = (err: unknown): void => {
    const isNews = Date.now() > this.#warnedAt + WARN_EVERY_MS;
    if (isNews) this.#warnedAt = Date.now();
    this.parts.log[isNews ? 'warn' : 'debug']({ err }, 'the queue failed; its work waits for the sweep');
  };
}

/** Reports a job's end to BullMQ. It must be called from the job's processor, since it signals by throwing. */
export async function endJob(job: Job<JobData>, token: string | undefined, end: JobEnd): Promise<void> {
  if (end.is === 'failed') throw Object.assign(new Error(end.error), { stack: end.error });
  if (end.is === 'gone') job.opts.removeOnComplete = true;
  if (end.is === 'completed' && end.note) await job.updateData({ ...job.data, note: end.note });
  if (end.is !== 'delayed') return;
  if (end.error !== job.data.error) await job.updateData({ ...job.data, error: end.error });
  await job.moveToDelayed(end.until, token);
  throw new DelayedError();
}
