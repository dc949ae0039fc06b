/** Splits a list before each item that does not continue the group before it. */
export function grouped<Item>(
  items: Item[],
  continues: (item: Item, group: Item[], last: Item) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && continues(item, group, group.at(-1) as Item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
