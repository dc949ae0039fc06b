// The gauges to scale a service on, and to alert on.
import { Problem } from '@recado/contracts';
import type { Stack } from '../lifecycle.ts';
import { gauge, readOnScrape } from '../telemetry/metrics.ts';
import { readQueueStats } from './activity.ts';
import { type Observed, readProblems } from './problems.ts';

const QUEUE_GAUGES = {
  workPerSlot: gauge(
    'work_per_slot',
    'Work that runs or could start now, divided by recado_slots',
    'service',
  ),
  oldestWait: gauge('oldest_wait_seconds', 'The longest wait for a free worker', 'service'),
  slots: gauge('slots', 'Jobs that all live copies can run at once', 'service'),
  queued: gauge('queued_facts', 'Work that the service has received and not finished', 'service'),
  deadLetters: gauge('dead_letters', 'Work that has used up its attempts', 'service'),
  unreceived: gauge('unreceived_facts', 'Work not yet at its receiver', 'service', 'receiver'),
  oldestUnreceived: gauge(
    'oldest_unreceived_seconds',
    'The age of the oldest work not yet at its receiver',
    'service',
    'receiver',
  ),
};
const PROBLEMS = gauge('problems', 'How many things are wrong', 'service', 'kind');
const SINCE = gauge('problem_since_seconds', 'When the oldest of them began', 'service', 'kind');

export function serveGauges(runtime: Observed, countSlots: () => number, stack: Stack): void {
  const { service, db } = runtime;

  async function queueStats(): Promise<void> {
    const { runnable, active, oldestWaitMs, queued, deadLetters, unreceived } = await readQueueStats(
      db,
      service,
    );
    QUEUE_GAUGES.workPerSlot.set({ service }, (runnable + active) / countSlots());
    QUEUE_GAUGES.oldestWait.set({ service }, oldestWaitMs / 1000);
    QUEUE_GAUGES.slots.set({ service }, countSlots());
    QUEUE_GAUGES.queued.set({ service }, queued);
    QUEUE_GAUGES.deadLetters.set({ service }, deadLetters);
    for (const { receiver, count, oldestMs } of unreceived) {
      QUEUE_GAUGES.unreceived.set({ service, receiver }, count);
      QUEUE_GAUGES.oldestUnreceived.set({ service, receiver }, oldestMs / 1000);
    }
  }

  async function problems(): Promise<void> {
    const all = await readProblems(runtime);
    for (const kind of Problem.shape.kind.options) {
      const times = all
        .filter((problem) => problem.kind === kind)
        .map(({ since }) => Date.parse(since) / 1000);
      PROBLEMS.set({ service, kind }, times.length);
      if (times.length > 0) SINCE.set({ service, kind }, Math.min(...times));
    }
  }

  stack.defer(readOnScrape(Object.values(QUEUE_GAUGES), queueStats));
  stack.defer(readOnScrape([PROBLEMS, SINCE], problems));
}
