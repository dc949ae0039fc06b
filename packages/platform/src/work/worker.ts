// The work loop: claim a job's fact, run its handler, settle.
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { canRead, type FactName, factNameOf, readFact } from '@recado/contracts';
import type { Job } from 'bullmq';
import { type BatchedCommit, batchedCommits } from '../database/commits.ts';
import { hasFallenSilent } from '../database/silence.ts';
import { type Later, type Sql, sql } from '../database/sql.ts';
import type { Stop } from '../lifecycle.ts';
import { type Claimed, LeaseLost } from '../store/inbox.ts';
import { histogram } from '../telemetry/metrics.ts';
import { continueTrace, SpanKind, traced } from '../telemetry/traces.ts';
import { type FactHandler, inLane, type Resources, type Runtime } from './definition.ts';
import { endJob, type JobData, type JobEnd, QUEUE_NAMES } from './jobs.ts';
import { LeaseRenewer } from './lease-renewer.ts';
import { Quarantine } from './quarantine.ts';
import { decideSettlement, MAX_ATTEMPTS, PermanentFailure, RetryLater } from './settle.ts';
import { Task } from './task.ts';

const TASK_SECONDS = histogram('task_seconds', 'Tasks, and how long they took', 'service', 'fact', 'result');

/** Further attempts in which `giveUp` may itself fail. */
const GIVE_UP_ATTEMPTS = 3;

/** Stopping the worker gives running tasks `drainMs` to finish, and then aborts them so that another copy takes over. */
export function startWorker(runtime: Runtime, { queues, concurrency, leaseRenewerUrl }: Resources): Stop {
  const { service, timing, jobs, log } = runtime;
  const worker = new Worker(runtime);
  const { quarantine, leasePrefix } = worker;
  const renewer = leaseRenewerUrl
    ? new LeaseRenewer({ service, databaseUrl: leaseRenewerUrl, leaseMs: timing.leaseMs, leasePrefix }, log)
    : undefined;
  const heartbeat = setInterval(() => {
    renewer?.heartbeat();
    worker.renewLeases();
  }, timing.leaseMs / 4);
  const consumer = queues
    .worker(
      QUEUE_NAMES[service],
      async (job, token) => endJob(job, token, await quarantine.runShared(() => worker.work(job))),
      {
        concurrency,
        lockDuration: timing.leaseMs,
        stalledInterval: timing.sweepMs / 2,
        // Crashes are counted in the inbox.
        maxStalledCount: 2 ** 30,
      },
    )
    .on('error', jobs.failed);

  return async () => {
    const deadline = setTimeout(() => worker.handBack(), timing.drainMs);
    await consumer.close();
    clearTimeout(deadline);
    clearInterval(heartbeat);
    await renewer?.stop();
  };
}

class Worker {
  readonly quarantine = new Quarantine();
  readonly leasePrefix = randomBytes(8).toString('hex');
  /** Claims have batches of their own, since they do not wait for the disk. */
  readonly #inBatch: BatchedCommit<Sql> = batchedCommits((work) => this.runtime.db.transaction(work));

  readonly #running = new Map<Claimed, AbortController>();
  readonly #renewing = new Set<Claimed>();
  #isHandingBack = false;

  constructor(private readonly runtime: Runtime) {}

  renewLeases(): void {
    const { store, timing } = this.runtime;
    for (const [fact, aborter] of this.#running) {
      if (this.#renewing.has(fact)) continue;
      this.#renewing.add(fact);
      this.#inBatch(fact.lane, (tx) => store.inbox.renew(tx, fact, timing.leaseMs))
        .then(
          (isHeld) => isHeld || aborter.abort(new LeaseLost()),
          () => {},
        )
        .finally(() => this.#renewing.delete(fact));
    }
  }

  handBack(): void {
    this.#isHandingBack = true;
    for (const aborter of this.#running.values()) aborter.abort(new RetryLater('The worker stopped', 0));
  }

  async work(job: Job<JobData>): Promise<JobEnd> {
    const { fact, ahead } = await this.#claim(job);
    if (!fact) return this.#withoutWork(job);

    const { service, db, store, timing } = this.runtime;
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
    const aborter = new AbortController();
    const task = new Task(fact, ahead, aborter.signal, log, {
      db,
      store,
      quarantine: this.quarantine,
      ...timing,
      inBatches: handler?.commitsInBatches,
    });

    this.#running.set(fact, aborter);
    const span = {
      kind: SpanKind.CONSUMER,
      attributes: { 'recado.service': service, 'session.id': session },
    };
    const stopTimer = TASK_SECONDS.startTimer({ service, fact: fact.type });
    try {
      await continueTrace(fact.trace, () => traced(`process ${fact.type}`, span, () => run(task, handler)));
      stopTimer({ result: 'done' });
      return this.#done(task);
    } catch (error) {
      stopTimer({ result: error instanceof RetryLater ? 'postponed' : 'failed' });
      return await this.#settle(task, aborter.signal.reason ?? error);
    } finally {
      this.#running.delete(fact);
    }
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
          { lane, id, lease: this.leasePrefix + randomUUID() },
          timing.leaseMs,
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
    if (attemptsMade > 0) await this.#handlerFor(name)?.retry?.(data);
    return { is: 'completed' };
  }

  /** The lane goes to the back of the queue after each fact, so a busy one starves no other. */
  #done({ closed, fact }: Task<FactName>): JobEnd {
    void this.runtime.jobs.add(closed?.next ?? []);
    if (closed?.failure) return { is: 'failed', error: closed.failure };
    return { is: fact.type === 'periodic.due' ? 'gone' : 'completed' };
  }

  /** If the database is down while settling, the failure is blamed on that, and costs no attempt. */
  #settle(task: Task<FactName>, thrown: unknown): Promise<JobEnd> {
    const { store, timing } = this.runtime;
    return this.#onceDatabaseIsBack(async (wasAway): Promise<JobEnd> => {
      const isPlain = !(
        thrown instanceof RetryLater ||
        thrown instanceof PermanentFailure ||
        thrown instanceof LeaseLost
      );
      const err =
        isPlain && (wasAway || hasFallenSilent(thrown)) ? new RetryLater('The database was away', 0) : thrown;
      const settlement = decideSettlement(err, task.fact, Date.now(), timing.retryMs);
      if (settlement.is === 'lost') throw err;
      if (settlement.is === 'dead') {
        const next = await task.commit((tx) =>
          store.inbox.close(tx, task.fact, task.doneSeq, settlement.error),
        );
        task.closed = { next: await next(), failure: settlement.error };
        task.log.error({ err }, 'the fact is now a dead letter');
        return this.#done(task);
      }
      const { fact, until, waitsFor, isFault } = settlement;
      await task.commit((tx) =>
        Promise.all([store.inbox.saveAttempts(tx, fact), store.inbox.delay(tx, fact, until, waitsFor)]),
      );
      if (isFault) task.log.warn({ err }, 'the attempt failed');
      else
        task.log[fact.type === 'periodic.due' ? 'debug' : 'info'](
          { cause: (err as Error).message },
          'the task will be taken up again',
        );
      return { is: 'delayed', until, error: fact.error ?? undefined };
    }).catch((): JobEnd => {
      task.log.info('the lease was lost, so this task writes nothing more');
      return { is: 'delayed', until: Date.now() };
    });
  }

  /** Retries until the database answers. The job keeps its slot, which limits how many retry at once. */
  async #onceDatabaseIsBack<T>(ask: (wasAway: boolean) => Promise<T>): Promise<T> {
    for (let wasAway = false; ; wasAway = true) {
      try {
        return await ask(wasAway);
      } catch (err) {
        if (err instanceof LeaseLost || this.#isHandingBack) throw err;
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
  const mayGiveUp = fact.attempts <= MAX_ATTEMPTS + GIVE_UP_ATTEMPTS;
  const work = fact.attempts <= MAX_ATTEMPTS ? handler.run : mayGiveUp ? handler.giveUp : undefined;
  if (!work) throw new PermanentFailure(fact.error ?? 'Every attempt crashed');
  await work(task);
  if (!task.closed) await task.complete(async () => {});
}
