import type { Item } from '../../core/records.ts';

/** One value for each part of a split. */
export const mapParts = <Part extends string, Value>(
  split: Record<Part, Item[]>,
  change: (items: Item[]) => Value,
): Record<Part, Value> =>
  Object.fromEntries(
    Object.entries<Item[]>(split).map(([part, items]) => [part, change(items)]),
  ) as Record<Part, Value>;

export const idsOf = <Part extends string>(split: Record<Part, Item[]>): Record<Part, string[]> =>
  mapParts(split, (items) => items.map(({ id }) => id));
