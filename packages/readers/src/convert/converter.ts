// A small PDF or Word file can unpack to gigabytes, so they are read in a thread that can be stopped.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Reading } from '../fields.ts';
import type { Job } from './converters.ts';

/** The build puts `worker.ts` beside the command. */
const ENTRY = new URL('convert-worker.js', import.meta.url);
const MAX_MEMORY_MIB = 1_024;
const MAX_SECONDS = 120;
const WATCH_MS = 20;
/** The heap limit is above the memory cap, so that `watchLimits` trips first, but near it, so that V8 collects in time. */
const HEAP = { maxOldGenerationSizeMb: MAX_MEMORY_MIB * 1.25 };

/** Converts one file at a time. The thread starts with the first file, and again after it had to be stopped. */
export class Converter {
  #thread: Worker | undefined;

  async convert(job: Job): Promise<Reading> {
    this.#thread ??= new Worker(ENTRY, { resourceLimits: HEAP });
    const { signal, end } = watchLimits();
    this.#thread.postMessage(job);
    const [answer] = await once(this.#thread, 'message', { signal })
      .finally(end)
      .catch(async (error: unknown) => {
        await this.close();
        throw signal.reason ?? error;
      });
    if ('fault' in answer) throw new Error(answer.fault);
    return answer;
  }

  async close(): Promise<void> {
    await this.#thread?.terminate();
    this.#thread = undefined;
  }
}

/** The process's memory is watched, since a thread's own limit does not count the buffers that it unpacks into. */
function watchLimits(): { signal: AbortSignal; end(): void } {
  const limits = new AbortController();
  const ceiling = process.memoryUsage.rss() + MAX_MEMORY_MIB * 2 ** 20;
  const deadline = performance.now() + MAX_SECONDS * 1_000;
  const exceed = (limit: string): void =>
    limits.abort(new Error(`Reading it takes more than ${limit}. Split it.`));
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() > ceiling) exceed(`${MAX_MEMORY_MIB} MiB of memory`);
    if (performance.now() > deadline) exceed(`${MAX_SECONDS} seconds`);
  }, WATCH_MS);
  return { signal: limits.signal, end: () => clearInterval(watch) };
}
