import type { ServiceName } from '@recado/contracts';
import type { Database } from './database/database.ts';
import { every, type Stop } from './lifecycle.ts';
import type { Log } from './log.ts';
import type { Mailbox } from './mailbox/mailbox.ts';
import { prune } from './mailbox/prune.ts';
import type { Waker } from './queue/queue.ts';
import type { Timing } from './timing.ts';

/** Work that time makes due, and no fact. Several copies may run it at once. */
export interface Chore {
  isDue(): Promise<boolean>;
  /** Does one batch, and says whether there may be more. */
  run(): Promise<boolean>;
}

interface SweepParts {
  service: ServiceName;
  db: Database;
  mailbox: Mailbox;
  waker: Waker;
  chores: Record<string, Chore>;
  timing: Timing;
  log: Log;
}

const LANES_PER_SWEEP = 500;
const PRUNE_EVERY_MS = 10 * 60_000;

/** Restores from the database whatever NATS, Redis or a dead worker lost. Nothing on a hot path waits for it. */
export function startSweep({ service, db, mailbox, waker, chores, timing, log }: SweepParts): Stop {
  async function wakeNeglectedLanes(): Promise<void> {
    for (const { id, lease } of await mailbox.inbox.neglected(db, timing.graceMs, LANES_PER_SWEEP)) {
      // A dead worker's job is still active, and would swallow a wake-up with the lane's usual id.
      waker.now(lease ? 'takeover' : 'sweep', { lane: id }, lease ?? id);
    }
  }

  async function wakeDueChores(): Promise<void> {
    for (const [chore, { isDue }] of Object.entries(chores)) {
      if (await isDue()) waker.now(chore, { chore }, chore);
    }
  }

  const report = (err: unknown): void => log.warn({ err }, 'the sweep failed, and will run again');
  const stops = [
    every(timing.sweepMs, () => wakeNeglectedLanes().then(wakeDueChores).catch(report)),
    every(timing.sweepMs, () => mailbox.outbox.resendLost(timing.graceMs).catch(report)),
    every(PRUNE_EVERY_MS, () => prune(db, service, Date.now() - timing.retentionMs).catch(report)),
  ];
  return () => Promise.all(stops.map((stop) => stop()));
}
