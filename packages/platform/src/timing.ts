import { DAY_MS } from '@recado/text';

export interface Timing {
  /** How long a silent worker keeps a lane. A live one renews four times as often. */
  leaseMs: number;
  sweepMs: number;
  /** How long the sweep lets a fact or a wake-up be on its way before it counts as lost. */
  graceMs: number;
  /** The wait before the second attempt at a task. It doubles each time. */
  retryMs: number;
  /** How long running tasks get to finish at shutdown before they are handed back. */
  drainMs: number;
  /** How long closed outbox and inbox rows are kept for replay. */
  retentionMs: number;
}

export const DEFAULT_TIMING: Timing = {
  leaseMs: 10_000,
  sweepMs: 2_000,
  graceMs: 2_000,
  retryMs: 500,
  drainMs: 7_000,
  retentionMs: 30 * DAY_MS,
};
