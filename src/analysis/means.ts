import type { Mean } from '../core/records.ts';
import { betaQuantile } from './statistics/jeffreys.ts';

/** The least and the most that a value can be. An interval is cut to it. */
export type Range = readonly [low: number, high: number];

const UNBOUNDED: Range = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

/** Student's quantile for a two-sided 95% interval. */
function t95(degrees: number): number {
  const tail = betaQuantile(0.05, degrees / 2, 0.5);
  return Math.sqrt((degrees * (1 - tail)) / tail);
}

/**
 * A mean of values that come in clusters, such as the statements on one topic. Its t interval rests
 * on the number of clusters, so more statements on the same topics do not narrow it.
 */
export class ClusteredMean {
  private readonly range: Range;
  private clusters = 0;
  private n = 0;
  private sum = 0;
  private sumSquares = 0;
  private sizeSquares = 0;
  private products = 0;

  constructor(range: Range = UNBOUNDED) {
    this.range = range;
  }

  add(values: number[]): void {
    if (values.length === 0) return;
    const sum = values.reduce((total, value) => total + value, 0);
    this.clusters += 1;
    this.n += values.length;
    this.sum += sum;
    this.sumSquares += sum ** 2;
    this.sizeSquares += values.length ** 2;
    this.products += sum * values.length;
  }

  mean(): Mean {
    const { clusters, n, range } = this;
    const mean = n === 0 ? null : this.sum / n;
    if (mean === null || clusters < 2) return { n, mean, low: null, high: null };
    const residuals = this.sumSquares - 2 * mean * this.products + mean ** 2 * this.sizeSquares;
    const error = Math.sqrt((clusters / (clusters - 1)) * Math.max(0, residuals)) / n;
    const half = t95(clusters - 1) * error;
    return { n, mean, low: Math.max(range[0], mean - half), high: Math.min(range[1], mean + half) };
  }
}

/** The mean of independent values, with Student's interval. */
export function meanOf(values: number[], range?: Range): Mean {
  const mean = new ClusteredMean(range);
  for (const value of values) mean.add([value]);
  return mean.mean();
}
