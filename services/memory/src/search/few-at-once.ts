import { Semaphore } from 'async-mutex';

const AT_ONCE = 2;

const queues = new Map<string, { slots: Semaphore; length: number }>();

/** Limits concurrent searches of one scope, so that they leave connections and CPU time for other scopes. */
export async function fewAtOnce<T>(scope: string, work: () => Promise<T>): Promise<T> {
  const queue = queues.get(scope) ?? { slots: new Semaphore(AT_ONCE), length: 0 };
  queues.set(scope, queue);
  queue.length++;
  try {
    return await queue.slots.runExclusive(work);
  } finally {
    if (--queue.length === 0) queues.delete(scope);
  }
}
