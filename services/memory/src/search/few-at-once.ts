import { Semaphore } from 'async-mutex';

const AT_ONCE = 2;

const lines = new Map<string, { slots: Semaphore; length: number }>();

/** However many search one scope, they take few of the connections and leave the process time for others. */
export async function fewAtOnce<T>(scope: string, work: () => Promise<T>): Promise<T> {
  const line = lines.get(scope) ?? { slots: new Semaphore(AT_ONCE), length: 0 };
  lines.set(scope, line);
  line.length++;
  try {
    return await line.slots.runExclusive(work);
  } finally {
    if (--line.length === 0) lines.delete(scope);
  }
}
