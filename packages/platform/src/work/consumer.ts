// Fetches jobs from BullMQ as admission allows. BullMQ's own loop would fill every slot at once.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { every, type Stop } from '../lifecycle.ts';
import type { Ticket } from './admission.ts';
import type { Runtime } from './definition.ts';
import { urgencyAt } from './fairness.ts';
import { endJob, type JobData, type JobEnd, QUEUE_NAMES, type QueueBackend } from './jobs.ts';

/** A job's lock outlasts its lane's lease, since the sweep takes a dead worker's jobs as soon as their leases run out. */
const LEASES_PER_LOCK = 3;
/** How long an idle worker waits for a wake-up before it looks anyway. */
const IDLE_SECONDS = 30;

/** Stopping it fetches no more jobs, and resolves when those that it has are ended. */
export function startConsumer(
  { service, jobs, admission, demand, timing }: Runtime,
  queues: QueueBackend,
  work: (job: Job<JobData>, ticket: Ticket) => Promise<JobEnd>,
): Stop {
  const lockDuration = LEASES_PER_LOCK * timing.leaseMs;
  const active = new Map<Job<JobData>, { ticket: Ticket; ended?: Promise<unknown> }>();
  let isStopping = false;

  const bull = queues.worker(
    QUEUE_NAMES[service],
    async (job, token) => {
      const ticket = active.get(job)?.ticket as Ticket;
      return endJob(job, token, await work(job, ticket).finally(ticket.close));
    },
    // Crashes are counted in the inbox, so BullMQ never gives a job up.
    {
      autorun: false,
      drainDelay: IDLE_SECONDS,
      lockDuration,
      stalledInterval: 2 * lockDuration,
      maxStalledCount: 2 ** 30,
    },
  );
  bull.on('error', jobs.failed);
  demand.onLive = admission.notify;

  async function fetch(block: boolean): Promise<void> {
    const token = randomUUID();
    const ticket = admission.admit();
    const job = await bull.getNextJob(token, { block }).catch(async (error: unknown) => {
      if (isStopping) return;
      jobs.failed(error);
      await sleep(timing.retryMs);
    });
    demand.fetched(job ? urgencyAt(job.priority) : undefined);
    if (!job) return ticket.close();
    const entry: { ticket: Ticket; ended?: Promise<unknown> } = { ticket };
    active.set(job, entry);
    entry.ended = bull
      .processJob(job, token, () => false)
      .catch(jobs.failed)
      .finally(() => active.delete(job));
  }

  const fetching = (async (): Promise<void> => {
    await bull.startStalledCheckTimer();
    while (!isStopping) {
      const count = Math.min(admission.room(demand.mayBeLive), demand.expected);
      if (count === 0) await admission.changed();
      else await Promise.all(Array.from({ length: count }, () => fetch(count === 1)));
    }
  })();

  const stopLocking = every(timing.leaseMs / 2, async () => {
    const held = [...active.keys()];
    const ids = held.map(({ id = '' }) => id);
    const tokens = held.map(({ token = '' }) => token);
    if (held.length > 0) await bull.extendJobLocks(ids, tokens, lockDuration).catch(jobs.failed);
  });

  return async () => {
    isStopping = true;
    admission.notify();
    await bull.backend.disconnectBlocking(true);
    await fetching;
    await Promise.all([...active.values()].map(({ ended }) => ended));
    await stopLocking();
    await bull.close();
  };
}
