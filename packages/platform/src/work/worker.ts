// The work loop: claim a job's fact, run its handler, settle.
import { setTimeout as sleep } from 'node:timers/promises';
import { canRead, type FactName, factNameOf, readFact } from '@recado/contracts';
import type { Job } from 'bullmq';
import { isAway } from '../database/away.ts';
import { type BatchedCommit, batchedCommits } from '../database/commits.ts';
import { type Later, type Sql, sql } from '../database/sql.ts';
import type { Stop } from '../lifecycle.ts';
import { type Claimed, LARGE_BYTES } from '../store/inbox.ts';
import { LeaseLost } from '../store/leases.ts';
import { histogram } from '../telemetry/metrics.ts';
import { continueTrace, SpanKind, traced } from '../telemetry/traces.ts';
import type { Ticket } from './admission.ts';
import { startConsumer } from './consumer.ts';
import { afterCrash, isSuspect, recordCrash, Suspects, suspectsDelayMs } from './crashes.ts';
import { type FactHandler, inLane, type Resources, type Runtime } from './definition.ts';
import type { JobData, JobEnd } from './jobs.ts';
import { Leases, mayTakeOver } from './leases.ts';
import { largeData } from './memory.ts';
import { Quarantine } from './quarantine.ts';
import { decideAttempt, decideSettlement, PermanentFailure, RetryLater } from './settle.ts';
import { Task } from './task.ts';

const TASK_SECONDS = histogram('task_seconds', 'Tasks, and how long they took', 'service', 'fact', 'result');

/** Stopping the worker gives running tasks `drainMs` to finish, and then aborts them so that another copy takes over. */
export function startWorker(runtime: Runtime, { queues, leaseRenewerUrl }: Resources): Stop {
  const leases = new Leases(runtime, leaseRenewerUrl);
  const worker = new Worker(runtime, leases);
  const stopConsumer = startConsumer(runtime, queues, (job, ticket) =>
    worker.quarantine.runShared(() => worker.work(job, ticket)),
  );
  return async () => {
    const deadline = setTimeout(() => leases.handBack(), runtime.timing.drainMs);
    await stopConsumer();
    clearTimeout(deadline);
    await leases.stop();
  };
}

class Worker {
  readonly quarantine = new Quarantine();
  readonly #suspects = new Suspects();
  /** Claims have batches of their own, since they do not wait for the disk. */
  readonly #inBatch: BatchedCommit<Sql> = batchedCommits((work) => this.runtime.db.transaction(work));

  constructor(
    private readonly runtime: Runtime,
    private readonly leases: Leases,
  ) {}

  async work(job: Job<JobData>, ticket: Ticket): Promise<JobEnd> {
    if (this.leases.has(job.data.fact)) return this.#withoutWork(job);
    const startedAt = performance.now();
    const { fact, ahead } = await this.#claim(job);
    if (!fact) return this.#withoutWork(job);
    ticket.opened(performance.now() - startedAt);

    const { service, db, store, admission, timing } = this.runtime;
    const handler = this.#handlerFor(fact.type);
    const { app, session, messageId: message, job: periodicJob } = job.data;
    const log = this.runtime.log.child({
      fact: fact.type,
      attempt: fact.attempts,
      app,
      session,
      message,
      periodicJob,
    });
    const task = new Task(fact, ahead, this.leases.hold(fact), log, {
      db,
      store,
      admission,
      ticket,
      quarantine: this.quarantine,
      ...timing,
      inBatches: handler?.commitsInBatches?.(job.data),
    });

    const span = {
      kind: SpanKind.CONSUMER,
      attributes: { 'recado.service': service, 'session.id': session },
    };
    const stopTimer = TASK_SECONDS.startTimer({ service, fact: fact.type });
    try {
      await continueTrace(fact.trace, () =>
        traced(`process ${fact.type}`, span, () => this.#run(task, handler)),
      );
      stopTimer({ result: 'done' });
      return this.#done(task);
    } catch (error) {
      stopTimer({ result: error instanceof RetryLater ? 'postponed' : 'failed' });
      return await this.#settle(task, task.signal.reason ?? error);
    } finally {
      this.leases.drop(fact);
      largeData.release(task);
    }
  }

  async #run(task: Task<FactName>, handler: FactHandler<FactName> | undefined): Promise<void> {
    const { db, store, timing } = this.runtime;
    const { fact } = task;
    if (fact.lapsedLease) await this.#countCrash(task, fact.lapsedLease);
    const leave = isSuspect(fact.crashes) ? this.#suspects.enter(fact.crashes) : () => {};
    if (!leave) throw new RetryLater('Other tasks that were in a crash are being tried', timing.sweepMs);
    try {
      if (isSuspect(fact.crashes)) await task.commit(async () => {});
      await task.reserve(fact.bytes);
      if (fact.bytes > LARGE_BYTES) {
        const stored = await store.inbox.readStored(db, fact.id);
        if (!stored) throw new LeaseLost();
        fact.payload = stored.payload;
      }
      await run(task, handler);
    } finally {
      leave(task.closed !== undefined);
    }
  }

  async #countCrash(task: Task<FactName>, lease: string): Promise<void> {
    const { service, db, store, timing } = this.runtime;
    const fact = Object.assign(task.fact, afterCrash(task.fact));
    await recordCrash(db, service, Leases.workerOf(lease));
    if (isSuspect(fact.crashes))
      throw new RetryLater(
        `The task was in ${fact.crashes} crashes in a row`,
        suspectsDelayMs(fact.crashes, timing.retryMs),
      );
    await task.commit((tx) => store.inbox.saveAttempts(tx, fact));
  }

  #claim({ name, data, attemptsMade }: Job<JobData>): Promise<{ fact?: Claimed; ahead?: Later<unknown> }> {
    const { store, timing } = this.runtime;
    const { lane, fact: id } = data;
    return this.#onceDatabaseIsBack(async () => {
      // A job fails only for good, so one that has failed before is here because an operator pressed Retry.
      if (attemptsMade > 0) await store.revive(sql`id = ${id}`);
      const { fact, ahead } = await this.#inBatch(lane, async (tx) => ({
        fact: await store.inbox.claim(
          tx,
          { lane, id, lease: this.leases.create() },
          { leaseMs: timing.leaseMs, mayTakeOver: mayTakeOver(this.runtime) },
        ),
        ahead: await this.#handlerFor(name)?.readAhead?.(tx, data),
      }));
      return { fact: await fact(), ahead };
    });
  }

  /** For a job whose fact could not be claimed: the job ends according to the fact's state. */
  async #withoutWork({ name, data, attemptsMade }: Job<JobData>): Promise<JobEnd> {
    const { db, store, timing } = this.runtime;
    const row = await this.#onceDatabaseIsBack(() => store.inbox.readState(db, data.fact));
    if (!row) return { is: 'gone' };
    if (row.state === 'open')
      return { is: 'delayed', until: Date.now() + timing.sweepMs / 2, error: data.error };
    if (row.state === 'dead') return { is: 'failed', error: row.error };
    return {
      is: 'completed',
      note: attemptsMade > 0 ? await this.#handlerFor(name)?.retry?.(data) : undefined,
    };
  }

  /** The lane goes to the back of the queue after each fact, so a busy one starves no other. */
  #done({ closed, fact }: Task<FactName>): JobEnd {
    this.runtime.progress.finishedAt = Date.now();
    void this.runtime.jobs.add(closed?.next ?? []);
    if (closed?.failure) return { is: 'failed', error: closed.failure };
    return { is: fact.type === 'periodic.due' ? 'gone' : 'completed' };
  }

  async #settle(task: Task<FactName>, thrown: unknown): Promise<JobEnd> {
    const { store, timing } = this.runtime;
    const err = isAway(thrown) ? new RetryLater('The database was away', timing.retryMs) : thrown;
    const settlement = decideSettlement(err, task.fact, Date.now(), timing.retryMs);
    try {
      if (settlement.is === 'lost') throw err;
      if (settlement.is === 'dead') {
        const next = await task.commit((tx) =>
          store.inbox.close(tx, task.fact, task.doneSeq, settlement.error),
        );
        task.closed = { next: await next(), failure: settlement.error };
        task.log.error({ err }, 'the work is now a dead letter');
        return this.#done(task);
      }
      const { fact, delayMs, waitsFor, isFault } = settlement;
      await task.commit((tx) =>
        Promise.all([store.inbox.saveAttempts(tx, fact), store.inbox.delay(tx, fact, delayMs, waitsFor)]),
      );
      if (isFault) task.log.warn({ err }, 'the attempt failed');
      else
        task.log[fact.type === 'periodic.due' ? 'debug' : 'info'](
          { cause: (err as Error).message },
          'the task will be taken up again',
        );
      return { is: 'delayed', until: Date.now() + delayMs, error: fact.error ?? undefined };
    } catch {
      task.log.info('the lease was lost, so this task writes nothing more');
      return { is: 'delayed', until: Date.now() };
    }
  }

  /** Retries until the database answers. The job keeps its slot, which limits how many retry at once. */
  async #onceDatabaseIsBack<T>(ask: () => Promise<T>): Promise<T> {
    for (let wasAway = false; ; wasAway = true) {
      try {
        return await ask();
      } catch (err) {
        if (this.leases.isHandingBack) throw err;
        if (!wasAway) this.runtime.log.warn({ err }, 'the database is away; waiting for it');
        await sleep(this.runtime.timing.retryMs);
      }
    }
  }

  #handlerFor(type: string): FactHandler<FactName> | undefined {
    return inLane(this.runtime.handlers[factNameOf(type) ?? '']);
  }
}

async function run(task: Task<FactName>, handler: FactHandler<FactName> | undefined): Promise<void> {
  const { fact } = task;
  if (!canRead(fact)) readFact(fact);
  if (!handler) throw new PermanentFailure(`This release cannot handle ${fact.type}`);
  const part = decideAttempt(fact);
  const work = part && handler[part];
  if (!work) throw new PermanentFailure(fact.error ?? 'Every attempt crashed');
  await work(task);
  if (!task.closed) await task.complete(async () => {});
}
