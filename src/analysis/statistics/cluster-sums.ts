/** Below this share of the sums of squares, a spread is only rounding error. */
const ROUNDING = 1e-12;

/** Running sums over clusters of values: enough for their mean, and for its variance. */
export class ClusterSums {
  clusters = 0;
  /** Of all values: how many there are, and their sum. */
  size = 0;
  sum = 0;
  private sumSquares = 0;
  private sizeSquares = 0;
  private products = 0;

  add(sum: number, size: number): void {
    if (size === 0) return;
    this.clusters += 1;
    this.size += size;
    this.sum += sum;
    this.sumSquares += sum ** 2;
    this.sizeSquares += size ** 2;
    this.products += sum * size;
  }

  /** Of the mean, with the cluster as the unit. It needs two clusters, and is 0 if all are alike. */
  variance(): number {
    const { clusters, size, sumSquares } = this;
    const mean = this.sum / size;
    const residuals = sumSquares - 2 * mean * this.products + mean ** 2 * this.sizeSquares;
    if (residuals <= ROUNDING * sumSquares) return 0;
    return ((clusters / (clusters - 1)) * residuals) / size ** 2;
  }
}
