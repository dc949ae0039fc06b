import { createHash } from 'node:crypto';

/** A random generator seeded by the labels. Each actor has its own, so that timing changes no choice. */
export function randomFrom(...labels: (string | number)[]): () => number {
  let draws = 0;
  return () => createHash('sha256').update(`${labels} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

export const pick = <Item>(items: Item[], random: () => number): Item =>
  items[Math.floor(random() * items.length)] as Item;

export const shuffled = <Item>(items: Item[], random: () => number): Item[] =>
  items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
