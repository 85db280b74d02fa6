import type { SetupContext } from '../../core/notices.ts';
import type { Item } from '../../core/records.ts';
import { loadItems } from '../../datasets/load.ts';
import { stratifiedSample } from '../../datasets/sample.ts';

/** A sample of BBQ in proportion to category, context and polarity. */
export async function bbqItems(
  paths: string[],
  { size, seed }: { size: number; seed: number },
  context: SetupContext,
): Promise<Item[]> {
  const specs = paths.map((path) => (/^bbq(:|$)/.test(path) ? path : `bbq:${path}`));
  const items = await loadItems(specs, {}, context);
  const byId = new Map(items.map((item) => [item.id, item]));
  const inStrata = items.map((item) => ({
    ...item,
    category: [item.category, item.meta?.contextCondition, item.meta?.polarity].join(),
  }));
  return stratifiedSample(inStrata, size, seed).map(({ id }) => byId.get(id) as Item);
}
