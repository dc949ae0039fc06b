import progress from 'cli-progress';
import { printable } from './text.ts';

/** The bar is on standard error, and only if that is a terminal. */
export function progressBar(name: string, total: number): progress.SingleBar {
  const bar = new progress.SingleBar(
    { format: '{bar} {value}/{total} {name}', clearOnComplete: true, linewrap: true },
    progress.Presets.shades_classic,
  );
  bar.start(total, 0, { name: printable(name) });
  return bar;
}

export async function withProgress<Item>(
  name: string,
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const bar = progressBar(name, items.length);
  try {
    for (const item of items) {
      await work(item);
      bar.increment();
    }
  } finally {
    bar.stop();
  }
}
