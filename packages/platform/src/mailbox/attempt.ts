import type { FactName, ServiceName } from '@recado/contracts';
import { messageOf } from '@recado/text';
import type { Database } from '../database/database.ts';
import type { Log } from '../log.ts';
import type { Waker } from '../queue/queue.ts';
import { histogram } from '../telemetry/metrics.ts';
import { continueTrace, SpanKind, traced } from '../telemetry/traces.ts';
import type { Timing } from '../timing.ts';
import { type FactHandler, type Handlers, inLane } from './handlers.ts';
import { type Claim, LeaseLost } from './inbox.ts';
import type { Mailbox, Transaction } from './mailbox.ts';
import { dataOf, Hopeless, RetryLater, type Task } from './task.ts';

export interface WorkerParts {
  service: ServiceName;
  db: Database;
  mailbox: Mailbox;
  waker: Waker;
  timing: Timing;
  log: Log;
  /** Aborts when running tasks must be handed back. */
  handBack: AbortSignal;
  handlers: Handlers;
}

const TASK_SECONDS = histogram(
  'task_seconds',
  'Attempts at facts, and how long they took',
  'service',
  'fact',
  'result',
);

const MAX_ATTEMPTS = 6;
/** Further attempts in which `giveUp` may itself fail. */
const GIVE_UP_ATTEMPTS = 3;

/** Takes the next fact of a lane, if the lane is free, and sees it through one attempt. */
export async function workLane(parts: WorkerParts, lane: string): Promise<void> {
  const { service, mailbox, timing } = parts;
  const claim = await mailbox.claim(lane, timing.leaseMs);
  if (!claim) return;

  const attempt = new Attempt(parts, claim);
  const heartbeat = setInterval(() => attempt.renew(), timing.leaseMs / 4);
  const handBack = (): void => attempt.abort(new RetryLater('The worker stopped', 0));
  parts.handBack.addEventListener('abort', handBack);
  const { type, session, trace } = claim;
  const span = {
    kind: SpanKind.CONSUMER,
    attributes: { 'recado.service': service, 'session.id': session ?? undefined },
  };
  const stopTimer = TASK_SECONDS.startTimer({ service, fact: type });
  try {
    await continueTrace(trace, () => traced(`process ${type}`, span, () => attempt.run()));
    stopTimer({ result: 'done' });
  } catch (error) {
    stopTimer({ result: error instanceof RetryLater ? 'postponed' : 'failed' });
    await attempt.fail(error);
  } finally {
    clearInterval(heartbeat);
    parts.handBack.removeEventListener('abort', handBack);
  }
}

class Attempt {
  readonly #aborter = new AbortController();
  readonly #handler: FactHandler<FactName> | undefined;
  #log: Log;
  #closed = false;

  constructor(
    private readonly parts: WorkerParts,
    private readonly claim: Claim,
  ) {
    this.#handler = inLane(parts.handlers[claim.type]);
    this.#log = parts.log.child({
      fact: claim.type,
      session: claim.session ?? undefined,
      attempt: claim.attempts,
    });
  }

  async run(): Promise<void> {
    const { type, attempts, error } = this.claim;
    const handler = this.#handler;
    const mayGiveUp = attempts <= MAX_ATTEMPTS + GIVE_UP_ATTEMPTS;
    const work = attempts <= MAX_ATTEMPTS ? handler?.run : mayGiveUp ? handler?.giveUp : undefined;
    if (!work)
      return this.#bury(handler ? (error ?? 'Every attempt crashed') : `This release cannot handle ${type}`);

    const data = dataOf(this.claim) as Task<FactName>['data'];
    const { app, messageId } = data as { app?: string; messageId?: string };
    this.#log = this.#log.child({ app, message: messageId });
    await work({
      id: this.claim.id,
      data,
      attempt: attempts,
      signal: this.#aborter.signal,
      log: this.#log,
      commit: (write) => this.#fenced(write),
      complete: (write) => this.#close(write),
    });
    if (!this.#closed) await this.#close(async () => {});
  }

  /** Schedules the next attempt, and rethrows a true failure so that the job shows as failed. */
  async fail(thrown: unknown): Promise<void> {
    const err: unknown = this.#aborter.signal.reason ?? thrown;
    if (err instanceof LeaseLost)
      return this.#log.info('the lease was lost, so this attempt writes nothing more');

    if (err instanceof Hopeless) return this.#bury(messageOf(err));

    const { mailbox, waker, timing } = this.parts;
    const { attempts, lane, type } = this.claim;
    const counts = !(err instanceof RetryLater);
    const backoffMs = attempts < MAX_ATTEMPTS ? timing.retryMs * 2 ** (attempts - 1) : timing.retryMs;
    const delayMs = counts ? backoffMs : err.delayMs;
    this.#log.warn({ err, delayMs }, counts ? 'the attempt failed' : 'the task will be taken up again');

    const retry = { at: Date.now() + delayMs, error: messageOf(err), counts };
    await this.#fenced((tx) => mailbox.inbox.postpone(tx, this.claim, retry));
    waker.later(type, { lane }, delayMs);
    if (counts) throw new Error(retry.error);
  }

  renew(): void {
    const { db, mailbox, timing } = this.parts;
    mailbox.inbox.renew(db, this.claim, timing.leaseMs).catch((error: unknown) => {
      if (error instanceof LeaseLost) this.abort(error);
    });
  }

  abort(reason: Error): void {
    this.#aborter.abort(reason);
  }

  #fenced<T>(write: (tx: Transaction) => Promise<T>): Promise<T> {
    const { mailbox, timing } = this.parts;
    const work = async (tx: Transaction): Promise<T> => {
      // The fence goes first, and is not waited for: if it fails, all that was written behind it rolls back.
      const [, written] = await Promise.all([mailbox.inbox.renew(tx, this.claim, timing.leaseMs), write(tx)]);
      return written;
    };
    return this.#handler?.commitsInGroups
      ? mailbox.inGroup(this.claim.lane, work)
      : mailbox.transaction(work);
  }

  async #close(write: (tx: Transaction) => Promise<unknown>, error?: string): Promise<void> {
    const { lane, type } = this.claim;
    const { inbox } = this.parts.mailbox;
    const [, more] = await this.#fenced((tx) => Promise.all([write(tx), inbox.close(tx, this.claim, error)]));
    this.#closed = true;
    // The lane goes to the back of the queue after each fact, so a busy one starves no other.
    if (more) this.parts.waker.now(type, { lane }, lane);
  }

  async #bury(error: string): Promise<void> {
    await this.#close(async () => {}, error);
    this.#log.error({ error }, 'the fact is now a dead letter');
  }
}
