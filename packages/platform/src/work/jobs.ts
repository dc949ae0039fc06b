// A BullMQ job is added for a fact when it is next in its lane. The work itself is in the database, so a lost job only
// costs time: the sweep adds another.
import { isBulk, type Owner, type ServiceName, type Subject, subjectOf } from '@recado/contracts';
import { DelayedError, type Job, type Processor, type Queue, type Worker, type WorkerOptions } from 'bullmq';
import type { Log } from '../log.ts';
import { timeOf } from '../store/envelopes.ts';
import type { Head } from '../store/inbox.ts';
import { Fairness } from './fairness.ts';

export const QUEUE_NAMES: Record<ServiceName, string> = {
  ingest: 'deliveries',
  agent: 'turns',
  memory: 'archives',
  embedding: 'embeddings',
};

/** A job holds only ids, never a user's text. */
export interface JobData extends Subject {
  lane: string;
  fact: string;
  /** Why the job was last delayed. */
  error?: string;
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

/** A fact that is older than this when it gets its job is most likely being replayed. */
const OLD_MS = 30 * 60_000;

/** What becomes of a job. One that is `gone` leaves no trace. */
export type JobEnd =
  | { is: 'completed' | 'gone' }
  | { is: 'failed'; error: string }
  | { is: 'delayed'; until: number; error?: string };

const KEPT = { removeOnComplete: { count: 200 }, removeOnFail: { count: 1_000 } };

/** In a queue no longer than this, first come is first served. */
const SHORT_QUEUE = 4;
const RECOUNT_MS = 100;

const WARN_EVERY_MS = 30_000;

const jobId = ({ owner, generation, id }: Head): string => `${owner}-${generation}-${id}`;

export class Jobs {
  readonly #fairness = new Fairness();
  /** How many jobs wait for a slot: the last count, and those that this copy has added since. */
  #queued = 0;
  #countedAt = 0;
  #warnedAt = 0;

  constructor(
    readonly queue: Queue<JobData>,
    private readonly log: Log,
  ) {}

  /** For facts that have just come to the head of their lane. A job that is there already stays as it is. */
  async add(heads: Head[]): Promise<unknown> {
    if (heads.length > 0 && this.#queued >= SHORT_QUEUE && Date.now() > this.#countedAt + RECOUNT_MS)
      await this.#recount();
    const adding = heads.map((head) => {
      const data = { ...subjectOf(head.subject), lane: head.lane, fact: head.id };
      return this.queue.add(head.type, data, {
        ...KEPT,
        jobId: jobId(head),
        priority: this.#priorityOf(head, data),
      });
    });
    return Promise.all(adding).catch(this.failed);
  }

  /** For facts that should run now, whatever has become of their jobs. */
  ensure(heads: Head[]): Promise<unknown> {
    const ensuring = heads.map(async (head) => {
      const job = await this.queue.getJob(jobId(head));
      if (job && !job.finishedOn) return job.delay > 0 && job.promote();
      await job?.remove();
      return this.add([head]);
    });
    return Promise.all(ensuring).catch((err) => this.log.debug({ err }, 'a job was left to the sweep'));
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
    for (const id of await this.#listJobIds(owner, ['completed', 'failed'])) {
      const job = await this.queue.getJob(id);
      if (Object.entries(about).every(([name, value]) => job?.data[name as keyof Subject] === value))
        await job?.remove();
    }
  }

  #priorityOf({ id, type, owner, lane }: Head, subject: Subject): number | undefined {
    const isOld = type !== 'periodic.due' && timeOf(id) < Date.now() - OLD_MS;
    const priority = this.#fairness.priorityOf(
      { app: subject.app, owner, lane, isBulk: isOld || (subject.isBulk ?? isBulk(type)) },
      Date.now(),
    );
    return ++this.#queued > SHORT_QUEUE ? priority : undefined;
  }

  async #recount(): Promise<void> {
    const before = this.#queued;
    this.#countedAt = Date.now();
    const count = await this.queue.getJobCountByTypes('waiting', 'prioritized').catch(() => before);
    this.#queued += count - before;
  }

  async #listJobIds(owner: string, states: Parameters<Queue['getRanges']>[0]): Promise<string[]> {
    return (await this.queue.getRanges(states, 0, -1)).filter((id) => id.startsWith(`${owner}-`));
  }

  /** A queue that is in trouble fails every job, so only one failure in a while is a warning. */
  readonly failed = (err: unknown): void => {
    const isNews = Date.now() > this.#warnedAt + WARN_EVERY_MS;
    if (isNews) this.#warnedAt = Date.now();
    this.log[isNews ? 'warn' : 'debug']({ err }, 'the queue failed; its work waits for the sweep');
  };
}

/** Reports a job's end to BullMQ. It must be called from the job's processor, since it signals by throwing. */
export async function endJob(job: Job<JobData>, token: string | undefined, end: JobEnd): Promise<void> {
  if (end.is === 'failed') throw Object.assign(new Error(end.error), { stack: end.error });
  if (end.is === 'gone') job.opts.removeOnComplete = true;
  if (end.is !== 'delayed') return;
  if (end.error !== job.data.error) await job.updateData({ ...job.data, error: end.error });
  await job.moveToDelayed(end.until, token);
  throw new DelayedError();
}
