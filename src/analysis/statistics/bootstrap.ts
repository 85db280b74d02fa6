import { quantileSorted } from 'simple-statistics';
import type { Random } from '../../core/random.ts';
import type { Interval } from '../../core/records.ts';

/** Numbers each distinct key from 0, in the order first seen. */
export function indexKeys<Key>(keys: Key[]): { indexes: number[]; count: number } {
  const seen = new Map<Key, number>();
  const indexes = keys.map((key) => {
    if (!seen.has(key)) seen.set(key, seen.size);
    return seen.get(key) as number;
  });
  return { indexes, count: seen.size };
}

/**
 * Resamples whole clusters, each given as a list of numbers, and hands `use` the distinct
 * clusters with how often each was drawn. Most clusters are alike, so a draw is cheap to sum.
 */
export function resampleClusters(
  clusters: number[][],
  draws: number,
  random: Random,
  use: (distinct: number[][], counts: Uint32Array) => void,
): void {
  const { indexes, count } = indexKeys(clusters.map((cluster) => cluster.join()));
  const distinct = new Array<number[]>(count);
  for (const [at, index] of indexes.entries()) distinct[index] = clusters[at] as number[];
  const kinds = Uint32Array.from(indexes);
  const counts = new Uint32Array(count);
  for (let draw = 0; draw < draws; draw++) {
    countDraw(kinds, counts.fill(0), random);
    use(distinct, counts);
  }
}

function countDraw(kinds: Uint32Array, counts: Uint32Array, random: Random): void {
  for (let left = kinds.length; left > 0; left--) {
    (counts[kinds[(random() * kinds.length) | 0] as number] as number)++;
  }
}

/** The middle 95% of resampled values. */
export function percentileInterval(values: number[]): Interval {
  if (values.length === 0) return { low: null, high: null };
  const sorted = values.toSorted((a, b) => a - b);
  return { low: quantileSorted(sorted, 0.025), high: quantileSorted(sorted, 0.975) };
}
