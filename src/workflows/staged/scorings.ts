import { digest } from '../../core/random.ts';
import type { Item } from '../../core/records.ts';
import { requestOf } from '../../guard/item-text.ts';
import { wordsOf } from '../../guard/passages.ts';
import type { Store } from '../../store/store.ts';

/**
 * Notes that a workflow scores these prompts, and gives the most workflows that have scored any one of
 * them, this one included. The note outlives the runs, since what was seen stays seen.
 */
export async function countScoring(store: Store, id: string, heldOut: Item[]): Promise<number> {
  let most = 0;
  for (const item of heldOut) {
    const key = digest(wordsOf(requestOf(item)) || item.prompt);
    const earlier = (await store.documents.get<string[]>('held-out-scorings', key)) ?? [];
    if (!earlier.includes(id)) {
      await store.documents.put('held-out-scorings', key, [...earlier, id]);
    }
    most = Math.max(most, new Set([...earlier, id]).size);
  }
  return most;
}
