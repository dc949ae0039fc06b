import { termsOf } from '@recado/text';

/** The items that share the most terms with the message, in their given order. None if none shares any. */
export function bestMatches<Item>(message: string, items: Item[], textOf: (item: Item) => string): Item[] {
  const wanted = new Set(termsOf(message));
  const shared = items.map((item) => new Set(termsOf(textOf(item)).filter((term) => wanted.has(term))).size);
  const most = shared.reduce((a, b) => Math.max(a, b), 1);
  return items.filter((_, index) => shared[index] === most);
}
