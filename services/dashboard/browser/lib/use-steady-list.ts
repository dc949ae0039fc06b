import { useRef } from 'preact/hooks';
import { useCounter } from './use-counter.ts';

interface Entry<Item> {
  key: string;
  item: Item;
  hasEnded: boolean;
}

export interface SteadyList<Item> {
  entries: Entry<Item>[];
  clearEnded(): void;
}

/**
 * Every item that the page has shown, in the order first shown. An item that has left the list keeps its place until
 * it is cleared, or a click could land on another item's button. `mayBeUnlisted` says whether an item could be
 * missing only because the list is partial. While it is not `isHeld`, it is just the items, in their order.
 */
export function useSteadyList<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
  mayBeUnlisted: (item: Item) => boolean = () => false,
  isHeld = true,
): SteadyList<Item> {
  const shown = useRef(new Map<string, Item>()).current;
  const [, redraw] = useCounter();
  if (!isHeld) shown.clear();
  for (const item of items) shown.set(keyOf(item), item);

  const listed = new Set(items.map(keyOf));
  const entries = [...shown].map(([key, item]) => ({
    key,
    item,
    hasEnded: !listed.has(key) && !mayBeUnlisted(item),
  }));

  function clearEnded(): void {
    for (const { key, hasEnded } of entries) if (hasEnded) shown.delete(key);
    redraw();
  }
  return { entries, clearEnded };
}
