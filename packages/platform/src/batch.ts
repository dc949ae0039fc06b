interface Waiting<Item> {
  item: Item;
  resolve(): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 100;

/**
 * Turns a function of many items into a function of one. An item that arrives alone goes at once, and
 * those that arrive meanwhile go together, so load makes batches and never adds a wait.
 */
export function batched<Item>(flush: (items: Item[]) => Promise<void>): (item: Item) => Promise<void> {
  const waiting: Waiting<Item>[] = [];
  let draining = false;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MAX_BATCH);
      try {
        await flush(batch.map(({ item }) => item));
        for (const { resolve } of batch) resolve();
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (draining) return;
      draining = true;
      void together().then(drain);
    });
}

export function inBatches<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, group) =>
    items.slice(group * size, (group + 1) * size),
  );
}

let loopTurn: Promise<void> | undefined;

/**
 * Resolves for all its callers together, in their order, once the event loop has handled the input that is ready.
 * What they then send on one connection leaves as one packet, and a packet costs far more than its bytes.
 */
export function together(): Promise<void> {
  loopTurn ??= new Promise((resolve) =>
    setImmediate(() => {
      loopTurn = undefined;
      resolve();
    }),
  );
  return loopTurn;
}
