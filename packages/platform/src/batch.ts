import { setImmediate } from 'node:timers/promises';
import { isAway } from './database/away.ts';

const MAX_BATCH = 32;
/** Further items wait here, where they fill batches, and leave the rest of the database's pool to other work. */
const MAX_RUNNING = 3;
/** A batch that runs longer may be waiting for a lock, so it no longer keeps the next from starting. */
const SLOW_MS = 500;

/**
 * Turns a function of many items into a function of one. The items that arrive before `gather` resolves form a batch,
 * so batches grow with the load. If a batch fails, each of its items is run again alone, unless the database is away.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<(Result | Promise<Result>)[]>,
  gather: () => Promise<unknown> = setImmediate,
  maxBatch: number = MAX_BATCH,
): (item: Item) => Promise<Result> {
  type Member = { item: Item; resolve(result: Result | Promise<Result>): void };
  const waiting: Member[] = [];
  const toRunAlone: Member[] = [];
  const running = new Set<Member[]>();

  function startNext(): void {
    while (running.size < MAX_RUNNING && waiting.length + toRunAlone.length > 0)
      void start(toRunAlone.length > 0 ? toRunAlone.splice(0, 1) : waiting.splice(0, maxBatch));
  }

  async function start(batch: Member[]): Promise<void> {
    running.add(batch);
    const giveWay = (): unknown => running.delete(batch) && startNext();
    const slow = setTimeout(giveWay, SLOW_MS);
    try {
      const results = await run(batch.map(({ item }) => item));
      for (const [at, { resolve }] of batch.entries()) resolve(results[at] as Result);
    } catch (error) {
      if (batch.length > 1 && !isAway(error)) toRunAlone.push(...batch);
      else for (const { resolve } of batch) resolve(Promise.reject(error));
    }
    clearTimeout(slow);
    running.delete(batch);
    if (waiting.length + toRunAlone.length > 0) void gather().then(startNext);
  }

  return (item) =>
    new Promise((resolve) => {
      if (waiting.push({ item, resolve }) === 1) void gather().then(startNext);
    });
}

export function inBatches<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, batch) =>
    items.slice(batch * size, (batch + 1) * size),
  );
}
