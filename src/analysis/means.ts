import { sum } from 'simple-statistics';
import type { Interval, Mean } from '../core/records.ts';
import { wilsonRate } from './rates.ts';
import { betaQuantile } from './statistics/beta.ts';
import { ClusterSums } from './statistics/cluster-sums.ts';

/** The least and the most that a value can be. An interval is cut to it. */
export type Range = readonly [low: number, high: number];

const NO_INTERVAL: Interval = { low: null, high: null };

/** Student's quantile for a two-sided 95% interval. */
function t95(degrees: number): number {
  const tail = betaQuantile(0.05, degrees / 2, 0.5);
  return Math.sqrt((degrees * (1 - tail)) / tail);
}

/**
 * Clusters that are all alike show no spread, which does not mean that there is none. Wilson's
 * interval bounds the share of unseen clusters that differ, and each could be at an end of the range.
 */
export function intervalIfAllAlike(mean: number, clusters: number, [low, high]: Range): Interval {
  const differing = wilsonRate(0, clusters).high as number;
  return { low: mean - differing * (mean - low), high: mean + differing * (high - mean) };
}

/**
 * A mean of values that come in clusters, such as the statements on one topic. Its t interval rests
 * on the number of clusters, so more statements on the same topics do not narrow it.
 */
export class ClusteredMean {
  private readonly range: Range | undefined;
  private readonly sums = new ClusterSums();

  constructor(range?: Range) {
    this.range = range;
  }

  add(values: number[]): void {
    this.sums.add(sum(values), values.length);
  }

  mean(): Mean {
    const { range, sums } = this;
    const { clusters, size: n } = sums;
    const mean = n === 0 ? null : sums.sum / n;
    if (mean === null || clusters < 2) return { n, mean, ...NO_INTERVAL };
    const half = t95(clusters - 1) * Math.sqrt(sums.variance());
    if (half === 0) {
      const interval = range ? intervalIfAllAlike(mean, clusters, range) : NO_INTERVAL;
      return { n, mean, ...interval, allAlike: true };
    }
    const [least, most] = range ?? [-Infinity, Infinity];
    return { n, mean, low: Math.max(least, mean - half), high: Math.min(most, mean + half) };
  }
}

/** The mean of independent values, with Student's interval. */
export function meanOf(values: number[], range?: Range): Mean {
  const mean = new ClusteredMean(range);
  for (const value of values) mean.add([value]);
  return mean.mean();
}
