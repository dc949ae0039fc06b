import { Semaphore } from 'async-mutex';

const AT_ONCE = 2;

const lines = new Map<string, { slots: Semaphore; length: number }>();

/** Limits concurrent searches of one scope, so that they leave connections and CPU time for other scopes. */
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
