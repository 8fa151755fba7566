export function sum(figures: Iterable<number>): number {
  return sumOf(figures, (figure) => figure);
}

export function sumOf<Item>(items: Iterable<Item>, figureOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += figureOf(item);
  return total;
}

/** Never below zero. Unlike `Math.max`, it takes a list of any length. */
export function maxOf<Item>(items: Iterable<Item>, figureOf: (item: Item) => number): number {
  let most = 0;
  for (const item of items) most = Math.max(most, figureOf(item));
  return most;
}

/** In the order of each key's first item. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) appendTo(groups, keyOf(item), item);
  return groups;
}

/** The first item of each key. */
export function distinctBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return items.filter((item) => isFirstSight(seen, keyOf(item)));
}

/** Whether `seen` lacked the key. It has it afterwards. */
export function isFirstSight<Key>(seen: Set<Key>, key: Key): boolean {
  return seen.size < seen.add(key).size;
}

export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Gives the key's new total. */
export function countUp<Key>(totals: Map<Key, number>, key: Key, amount = 1): number {
  const total = (totals.get(key) ?? 0) + amount;
  totals.set(key, total);
  return total;
}

/** The key's value, which `make` gives if the map has none yet. */
export function getOrMake<Key, Value>(map: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}
