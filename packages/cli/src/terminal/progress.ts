import progress from 'cli-progress';
import { inert } from './render.ts';

/** Works through the items in order. The bar is on standard error, and only if that is a terminal. */
export async function withProgress<Item>(
  name: string,
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const bar = new progress.SingleBar(
    { format: '{bar} {value}/{total} {name}', clearOnComplete: true, linewrap: true },
    progress.Presets.shades_classic,
  );
  bar.start(items.length, 0, { name: inert(name) });
  try {
    for (const item of items) {
      await work(item);
      bar.increment();
    }
  } finally {
    bar.stop();
  }
}
