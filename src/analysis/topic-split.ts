import { digest } from '../core/random.ts';
import { topicKey } from '../core/topics.ts';

/**
 * Divides values so that no topic is in two parts. A share under 1 is a fraction of the topics, and
 * gets at least one; any other is a count. What is left is `train`, which is served last.
 */
export function splitByTopic<Value, Part extends string>(
  values: Value[],
  topicOf: (value: Value) => string,
  shares: Record<Part, number>,
  seed = 0,
): Record<Part | 'train', Value[]> {
  const keys = values.map((value) => digest('topic-split', seed, topicKey(topicOf(value))));
  const waiting = [...new Set(keys)].sort();
  const total = waiting.length;
  const take = (count: number): Value[] => {
    const taken = new Set(waiting.splice(0, count));
    return values.filter((_, index) => taken.has(keys[index] as string));
  };
  const held = Object.entries<number>(shares).map(([part, share]) => [
    part,
    take(share > 0 && share < 1 ? Math.max(1, Math.round(share * total)) : share),
  ]);
  return { ...Object.fromEntries(held), train: take(total) };
}
