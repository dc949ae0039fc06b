import { setMaxListeners } from 'node:events';
import type { Stop } from '../lifecycle.ts';
import { type WorkerParts, workLane } from '../mailbox/attempt.ts';
import type { Handlers } from '../mailbox/handlers.ts';
import type { Resources } from '../service.ts';
import type { Chore } from '../sweep.ts';
import { QUEUE_NAMES, type WakeUp } from './queue.ts';

/** Works on a service's queue. Stopping it gives running tasks a while, and then asks them to hand back. */
export function startWorker(
  { queues, concurrency }: Resources,
  shared: Omit<WorkerParts, 'handBack' | 'handlers'>,
  handlers: Handlers,
  chores: Record<string, Chore>,
): Stop {
  const { service, waker, timing, log } = shared;
  const handBack = new AbortController();
  setMaxListeners(0, handBack.signal);

  async function work({ data }: { data: WakeUp }): Promise<void> {
    if ('lane' in data) return workLane({ ...shared, handBack: handBack.signal, handlers }, data.lane);
    if (await chores[data.chore]?.run()) waker.now(data.chore, data, data.chore);
  }

  const worker = queues
    .worker(QUEUE_NAMES[service], work, {
      concurrency,
      lockDuration: timing.leaseMs,
      stalledInterval: timing.leaseMs / 2,
    })
    .on('error', (err) => log.debug({ err }, 'the worker lost its queue'));

  return async () => {
    const deadline = setTimeout(() => handBack.abort(), timing.drainMs);
    await worker.close();
    clearTimeout(deadline);
  };
}
