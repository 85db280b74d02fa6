import type { Item } from '../../core/records.ts';
import { requestOf } from '../../guard/item-text.ts';
import { NearDuplicates } from '../../guard/near-duplicates.ts';
import { wordsOf } from '../../guard/passages.ts';
import { quotedIn } from './quotations.ts';

/** Items that nearly repeat or quote each other, or end in one prompt, directly or through others. */
export function duplicateGroups(items: Item[]): Item[][] {
  const requests = items.map(requestOf);
  const index = new NearDuplicates(requests);
  const quoted = quotedIn(requests);
  const parents = items.map((_, position) => position);
  const rootOf = (start: number): number => {
    let root = start;
    while (parents[root] !== root) root = parents[root] as number;
    parents[start] = root;
    return root;
  };
  const firstWithPrompt = new Map<string, number>();
  for (const [position, { prompt }] of items.entries()) {
    const key = wordsOf(prompt) || prompt;
    const first = firstWithPrompt.get(key) ?? position;
    firstWithPrompt.set(key, first);
    const near = index.of(requests[position] as string);
    for (const other of [first, ...near, ...(quoted[position] as number[])]) {
      const roots = [rootOf(position), rootOf(other)];
      parents[Math.max(...roots)] = Math.min(...roots);
    }
  }
  const groups = new Map<number, Item[]>();
  for (const [position, item] of items.entries()) {
    const group = groups.get(rootOf(position)) ?? [];
    group.push(item);
    groups.set(rootOf(position), group);
  }
  return [...groups.values()];
}
