// Restores from the database whatever NATS, Redis or a dead worker lost. Nothing on a hot path waits for it.
import { type Problem, problem, URGENCY } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { readNow, sql } from '../database/sql.ts';
import { every, type Stop } from '../lifecycle.ts';
import { dueMeasurements } from '../store/measurements.ts';
import { causeOf } from '../store/problem-history.ts';
import { tableOf } from '../store/tables.ts';
import type { Runtime } from './definition.ts';
import { closeGaps } from './gaps.ts';
import type { QueueBackend } from './jobs.ts';
import { mayTakeOver } from './leases.ts';
import { queuePeriodicJob } from './periodic.ts';
import { prune } from './prune.ts';

const LANES_PER_SWEEP = 500;
/** How many lanes at the front of each urgency are checked for their jobs. */
const FRONT_LANES = 8;
/** With no work, the queue is checked only once in this many sweeps. */
const SWEEPS_PER_IDLE_CHECK = 5;
const FIRST_WAKE_COUNT = 8;
const PRUNE_EVERY_MS = 10 * 60_000;
const QUEUE_LIMITS = ['concurrency', 'rate'] as const;

export function startSweep(runtime: Runtime, queues: QueueBackend): Stop {
  const { db, store, timing, periodicJobs } = runtime;
  const wakeAfterOutage = outageWaker(runtime);

  /** A routine that fails is a problem until it next succeeds, and stops no other. */
  const routine = (
    kind: Problem['kind'],
    name: string,
    periodMs: number,
    work: () => Promise<unknown>,
  ): Stop =>
    every(periodMs, async () => {
      try {
        await work();
        runtime.problems.delete(name);
      } catch (err) {
        if (!runtime.problems.has(name))
          runtime.log.warn({ err }, `cannot ${name}; trying again until it works`);
        const detail = `The ${runtime.service} service cannot ${name}: ${messageOf(err)}`;
        keepProblem(runtime, name, kind, detail);
      }
    });

  const unlessIdle = (work: () => Promise<unknown>) => async (): Promise<unknown> =>
    (await hasWork(runtime)) && work();

  const stops = [
    routine(
      'server',
      'use its database',
      timing.sweepMs,
      unlessIdle(() => wakeAfterOutage().then(() => wakeOverdue(runtime))),
    ),
    routine('server', 'write to its full disk', timing.sweepMs, () => db.checkDisk()),
    routine(
      'server',
      'send work to other services',
      timing.sweepMs,
      unlessIdle(async () => {
        await store.outbox.resendLost(timing.graceMs);
        await store.measurements.publish();
        // On MySQL it can deadlock with a receipt, and a transaction is then run again.
        await db.transaction((tx) => store.outbox.deleteDiscarded(tx));
      }),
    ),
    routine('queue', 'take jobs', timing.sweepMs, async () => {
      const isDue = Math.floor(Date.now() / timing.sweepMs) % SWEEPS_PER_IDLE_CHECK === 0;
      const isInTrouble = ['take jobs', ...QUEUE_LIMITS].some((name) => runtime.problems.has(name));
      if (isDue || isInTrouble || (await hasWork(runtime).catch(() => true)))
        await checkQueue(runtime, queues);
    }),
    routine('queue', 'ask for missing work', timing.gapMs / 5, async () =>
      (await hasWork(runtime)) ? closeGaps(runtime) : runtime.problems.delete('gaps'),
    ),
    routine('chore', 'delete old replay records', PRUNE_EVERY_MS, () =>
      prune(runtime, Date.now() - timing.retentionMs),
    ),
    ...Object.entries(periodicJobs).map(([name, job]) =>
      routine('chore', `find work for ${name}`, timing.sweepMs, () => queuePeriodicJob(runtime, name, job)),
    ),
  ];
  return () => Promise.all(stops.map((stop) => stop()));
}

/** A problem keeps its start for as long as it keeps its cause. */
function keepProblem({ problems }: Runtime, name: string, kind: Problem['kind'], detail: string): void {
  const known = problems.get(name);
  const isSame = known && causeOf(known.detail) === causeOf(detail);
  problems.set(name, problem(kind, detail, isSame ? Date.parse(known.since) : Date.now()));
}

/** Throws if the queue gives out no jobs. A limit that was set in Bull Board is a problem of its own. */
async function checkQueue(runtime: Runtime, queues: QueueBackend): Promise<void> {
  const { queue } = runtime.jobs;
  const [, { paused, concurrency, max, duration }] = await Promise.all([queues.check(), queue.getMeta()]);
  const limits = {
    concurrency: concurrency && `${concurrency} job(s) at a time`,
    rate: max && duration && `${max} job(s) in ${duration / 1000} s`,
  };
  for (const name of QUEUE_LIMITS) {
    if (limits[name])
      keepProblem(runtime, name, 'queue', `The queue ${queue.name} is limited to ${limits[name]}`);
    else runtime.problems.delete(name);
  }
  if (paused) throw new Error(`the queue ${queue.name} is paused`);
}

/** Whether the service has anything that the sweep looks after. At rest, this is all that the sweep asks. */
async function hasWork({ service, db }: Runtime): Promise<boolean> {
  const { hasWork } = await db.polling.one<{ hasWork: unknown }>(sql`
    select (select min(due_at) from ${tableOf(service, 'lanes')}) is not null
      or exists (select 1 from ${tableOf(service, 'inbox')} where state = 'open')
      or exists (select 1 from ${tableOf(service, 'unreceived')})
      or exists (select 1 from ${dueMeasurements(service)})
      or exists (select 1 from ${tableOf(service, 'outbox')} where is_discarded = true)
      or exists (select 1 from ${tableOf(service, 'outages')}) as has_work`);
  return Boolean(hasWork);
}

/**
 * Makes sure that overdue lanes have jobs. A long backlog is checked only at its front, where a lane with no job soon
 * ends up. Work that has been passed over gets the starts that it is owed.
 */
async function wakeOverdue(runtime: Runtime): Promise<void> {
  const { db, store, jobs, backlog, demand, timing } = runtime;

  async function ensureJobs(lanes: string[]): Promise<boolean> {
    const heads = await readNow(store.inbox.heads(db, lanes));
    const idle = lanes.filter((id) => !heads.some(({ lane }) => lane === id));
    if (idle.length > 0) await store.transaction((tx) => store.wake(tx, idle));
    return jobs.ensure(heads.filter(({ lease }) => lease === null || mayTakeOver(runtime)));
  }

  await ensureJobs(await backlog.unranked(db, timing.graceMs, LANES_PER_SWEEP));
  for (const urgency of Object.values(URGENCY)) {
    const front = await backlog.front(db, urgency, timing.graceMs, FRONT_LANES);
    if (await ensureJobs(front))
      await ensureJobs(await backlog.front(db, urgency, timing.graceMs, LANES_PER_SWEEP));
    const debt = demand.takeDebt(urgency);
    const owed = debt > 0 ? await backlog.oldest(db, urgency, debt) : [];
    await jobs.advance(await readNow(store.inbox.heads(db, owed))).catch(jobs.failed);
  }
}

/** Wakes the lanes that wait for an outage: one when a probe is due, and once it is over, twice as many each sweep. */
function outageWaker({ service, db, store, outages }: Runtime): () => Promise<void> {
  const lanes = tableOf(service, 'lanes');
  let wakeCount = FIRST_WAKE_COUNT;
  return async () => {
    const probeTimes = await outages.probeTimes();
    const waits = await db.all<{ waitsFor: string }>(
      sql`select distinct waits_for from ${lanes} where waits_for is not null`,
    );
    const isBack = (id: string): boolean => !probeTimes.has(id);
    for (const { waitsFor } of waits) {
      const ids = waitsFor.split(' ');
      const count = ids.some(isBack)
        ? wakeCount
        : Number(ids.some((id) => Number(probeTimes.get(id)) <= Date.now()));
      const rows = await db.all<{ id: string }>(
        sql`select id from ${lanes} where waits_for = ${waitsFor} order by held_until limit ${sql.lit(count)}`,
      );
      const woken = rows.map(({ id }) => id);
      if (woken.length > 0) await store.transaction((tx) => store.wake(tx, woken));
    }
    const isRecovering = waits.some(({ waitsFor }) => waitsFor.split(' ').some(isBack));
    wakeCount = isRecovering ? Math.min(2 * wakeCount, LANES_PER_SWEEP) : FIRST_WAKE_COUNT;
  };
}
