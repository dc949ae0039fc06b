import { setTimeout as sleep } from 'node:timers/promises';
import {
  canRead,
  type Fact,
  type FactData,
  type FactName,
  factNameOf,
  isBulk,
  readFact,
  writeFact,
} from '@recado/contracts';
import { messageOf } from '@recado/text';
import { Mutex } from 'async-mutex';
import pTimeout from 'p-timeout';
import { isAway, isDiskFull } from '../database/away.ts';
import type { Later, Sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { routeOf } from '../store/envelopes.ts';
import { type Claimed, type Head, LARGE_BYTES } from '../store/inbox.ts';
import type { Store } from '../store/store.ts';
import type { Transaction } from '../store/transaction.ts';
import type { Admission, Ticket } from './admission.ts';
import { largeData } from './memory.ts';
import type { Quarantine } from './quarantine.ts';

type Write<T> = (tx: Transaction) => Promise<T>;
type CommitOptions = { unbatched?: boolean };

/** `byOwner` keeps a commit out of any batch that has another write under its owner's key, for rows that both may change. */
export type Batching = boolean | 'byOwner';

/** A job's timer may fire this much before the database's time for it. */
const CLOCK_SLACK_MS = 1_000;

/** A commit that breaks its connection this often, while the database answers in between, is itself at fault. */
const MAX_BROKEN_COMMITS = 5;

/** One attempt at one fact, under the lease of its lane. */
export class Task<Name extends FactName> {
  /** Set once the fact is closed, with the lane's next work. */
  closed?: { next: Head[]; failure?: string };
  #read?: Fact;
  readonly #committing = new Mutex();
  #commits = 0;

  constructor(
    readonly fact: Claimed,
    /** What its handler's `readAhead` gave. */
    readonly ahead: Later<unknown> | undefined,
    /** Aborts when the lease is lost, or when the process must stop before the task is done. */
    readonly signal: AbortSignal,
    readonly log: Log,
    private readonly parts: {
      db: Sql;
      store: Store;
      quarantine: Quarantine;
      admission: Admission;
      ticket: Ticket;
      leaseMs: number;
      retryMs: number;
      inBatches?: Batching;
    },
  ) {}

  /** The fact's id. Ids sort in the order in which facts were published, whatever order they arrive in. */
  get id(): string {
    return this.fact.id;
  }

  get data(): FactData<Name> {
    this.#read ??= readFact(this.fact);
    return this.#read.data as FactData<Name>;
  }

  get isBulk(): boolean {
    return isBulk(this.fact.type);
  }

  /** The highest `seq` that the lane will have finished once this fact is closed. */
  get doneSeq(): number {
    return this.#read && routeOf(this.#read.name, this.#read.data).keepsPlace ? 0 : (this.fact.seq ?? 0);
  }

  /** How long the task has waited for an outage since its last checkpoint, if it has. */
  get waitedMs(): number | undefined {
    return this.fact.awaySince === null ? undefined : Date.now() - this.fact.awaySince;
  }

  /** Whether an operator started the task before its delay for an outage was over. */
  get skipsPause(): boolean {
    return this.fact.awaySince !== null && this.fact.earlyMs > CLOCK_SLACK_MS;
  }

  /** Whether later facts of the lane have already run, as happens when a dead letter is retried. */
  get isOvertaken(): boolean {
    return this.fact.seq !== null && this.fact.seq + 1 < this.fact.nextSeq;
  }

  /** Whether two attempts have failed, the last by a crash. A single crash may be just a deploy or a power cut. */
  get mayHaveCrashed(): boolean {
    return this.fact.attempts > 2 && this.fact.error === null;
  }

  /** Runs work that may have crashed the process, while no other task runs. It may throw `RetryLater`. */
  inQuarantine<T>(work: () => Promise<T>): Promise<T> {
    return this.parts.quarantine.runAlone(work);
  }

  /** Keeps the worker from starting more tasks in this one's place, while it waits for something that is overloaded. */
  holdBack<T>(waiting: Promise<T>): Promise<T> {
    return this.parts.admission.holdBack(waiting);
  }

  /** Lets another task start in this one's slot, while this one goes on. Its handler must limit how many do so. */
  freeSlot(): void {
    this.parts.ticket.close();
  }

  /** Waits until the process has the memory to load this much data. It stays reserved until the task ends. */
  async reserve(bytes: number): Promise<void> {
    if (bytes <= LARGE_BYTES) return;
    await pTimeout(largeData.reserve(this, bytes), {
      milliseconds: Number.POSITIVE_INFINITY,
      signal: this.signal,
    });
  }

  /** The facts of its type that wait behind it in its lane, up to `limit` and less the first `skipped`. The numbers may have gaps. */
  async *behind(limit: number, skipped = 0): AsyncGenerator<FactData<Name>> {
    const { store, db } = this.parts;
    for (const { id, bytes } of (await store.inbox.behind(db, this.fact, limit)).slice(skipped)) {
      await this.reserve(bytes);
      const stored = await store.inbox.readStored(db, id);
      if (stored && canRead(stored)) yield readFact(stored).data as FactData<Name>;
    }
  }

  /**
   * Commits, unless the lease was lost. A write that locks what other lanes share must be `unbatched`. While the database
   * is away the commit is tried again, so that no result is thrown away. If it took effect and only its answer was lost,
   * its `Later` reads fail, and the sweep sends its facts.
   */
  commit<T>(write: Write<T>, { unbatched }: CommitOptions = {}): Promise<T> {
    const { db, store, leaseMs, retryMs, inBatches } = this.parts;
    const commit = ++this.#commits;
    let written: T;
    const fenced: Write<T> = async (tx) => {
      await store.leases.fence(tx, this.fact, commit, leaseMs);
      written = await write(tx);
      return written;
    };
    return this.#committing.runExclusive(async () => {
      for (let isRetry = false, broken = 0; ; isRetry = true) {
        let wasThere = false;
        try {
          if (isRetry && (await store.leases.hasCommitted(db, this.fact, commit))) return written;
          wasThere = isRetry;
          return await (inBatches && !unbatched
            ? store.inBatch(this.#batchKey, fenced)
            : store.transaction(fenced));
        } catch (err) {
          if (!isAway(err) || this.signal.aborted) throw err;
          if (wasThere && !isDiskFull(err) && ++broken === MAX_BROKEN_COMMITS)
            throw new Error(messageOf(err), { cause: err });
          if (!isRetry) this.log.warn({ err }, 'the database is away; a commit waits for it');
          await sleep(retryMs);
        }
      }
    });
  }

  get #batchKey(): string {
    if (this.parts.inBatches !== 'byOwner') return this.fact.lane;
    return routeOf(factNameOf(this.fact.type) as Name, this.data).owner.key;
  }

  /** Commits a checkpoint: progress that is never repeated. It resets the attempts, and the time waited for an outage. */
  async checkpoint<T>(write: Write<T>, options?: CommitOptions): Promise<T> {
    const fresh = { ...this.fact, attempts: 1, crashes: 0, error: null, awaySince: null };
    const hadFailures = this.fact.attempts > 1 || this.fact.error !== null;
    const [written] = await this.commit(
      (tx) => Promise.all([write(tx), hadFailures && this.parts.store.inbox.saveAttempts(tx, fresh)]),
      options,
    );
    Object.assign(this.fact, fresh);
    return written;
  }

  /** Commits a checkpoint that changes the data of this numbered fact, or of one `behind` it, for later tasks to read. */
  async amend(data: FactData<Name>): Promise<void> {
    const name = factNameOf(this.fact.type) as Name;
    const { lane, seq = 0 } = routeOf(name, data);
    await this.checkpoint((tx) => this.parts.store.inbox.amend(tx, lane, seq, writeFact(name, data)));
  }

  /** Commits a last write, and closes this fact and those behind it up to `upToSeq`. A `failure` fails its job. */
  async complete(write: Write<unknown>, failure?: string, upToSeq: number = this.doneSeq): Promise<void> {
    const [, next] = await this.commit((tx) =>
      Promise.all([write(tx), this.parts.store.inbox.close(tx, this.fact, upToSeq)]),
    );
    this.closed = { next: await next().catch(() => []), failure };
  }
}
