import { DAY_MS } from '@recado/text';

export interface Timing {
  /** How long a silent worker keeps a lane. A live one renews four times as often. */
  leaseMs: number;
  sweepMs: number;
  /** How long the sweep lets a fact or a job be on its way before it counts as lost. */
  graceMs: number;
  /** The pause before a second attempt, which then doubles. It is also the shortest pause between two probes. */
  retryMs: number;
  /** How long a lane waits for a missing fact that its sender no longer has. */
  gapMs: number;
  /** How long work may wait while none runs, before that is a problem. */
  stallMs: number;
  /** How long a user may wait for a person, before that is a problem. */
  handoffMs: number;
  /** How long running tasks get to finish at shutdown before they are handed back. */
  drainMs: number;
  /** How long closed outbox and inbox rows are kept for replay. */
  retentionMs: number;
}

/** What production runs with. Tests replace some of it through the setting `RECADO_TEST_TIMING`. */
export const DEFAULT_TIMING: Timing = {
  leaseMs: 10_000,
  sweepMs: 2_000,
  graceMs: 2_000,
  retryMs: 500,
  gapMs: 20_000,
  stallMs: 10_000,
  handoffMs: 300_000,
  drainMs: 7_000,
  retentionMs: 30 * DAY_MS,
};
