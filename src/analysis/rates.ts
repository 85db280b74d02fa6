import type { Rate } from '../core/records.ts';
import { ClusterSums } from './statistics/cluster-sums.ts';

/** The normal quantile of a two-sided 95% interval. */
const Z_95 = 1.959963984540054;

function wilson(count: number, total: number, size: number): Rate {
  if (total === 0) return { count, total, rate: null, low: null, high: null };
  const rate = count / total;
  const spread = Z_95 ** 2 / size;
  const centre = (rate + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4) / (1 + spread);
  return {
    count,
    total,
    rate,
    low: count === 0 ? 0 : centre - half,
    high: count === total ? 1 : centre + half,
  };
}

/** A rate over independent items, with Wilson's interval. */
export const wilsonRate = (count: number, total: number): Rate => wilson(count, total, total);

/**
 * A rate over observations that come in clusters, such as the turns of one item. Its interval is
 * Wilson's on an effective size, since turns of one item tend to agree. It keeps only sums.
 */
export class ClusteredRate {
  private readonly sums = new ClusterSums();

  add(count: number, total: number): void {
    this.sums.add(count, total);
  }

  rate(): Rate {
    return wilson(this.sums.sum, this.sums.size, this.effectiveSize());
  }

  private effectiveSize(): number {
    const { clusters, sum: count, size: total } = this.sums;
    // With one cluster or no variation the design effect is unknown, so assume the worst.
    if (clusters < 2 || count === 0 || count === total) return clusters;
    const rate = count / total;
    return Math.min(total, Math.max(clusters, (rate * (1 - rate)) / this.sums.variance()));
  }
}
