import { gammaln } from 'simple-statistics';

const TINY = 1e-300;
const MAX_TERMS = 100_000;
const HALVINGS = 64;

/** The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let [value, above, below] = [1, 1, 0];
  for (let term = 1; term < MAX_TERMS; term++) {
    const m = Math.floor(term / 2);
    const numerator = term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const step = (numerator * x) / ((a + term - 1) * (a + term));
    below = 1 / (1 + step * below || TINY);
    above = 1 + step / above || TINY;
    value *= above * below;
    if (Math.abs(above * below - 1) < 1e-15) break;
  }
  return 1 / value;
}

export function betaCdf(x: number, a: number, b: number): number {
  const logBeta = gammaln(a) + gammaln(b) - gammaln(a + b);
  const front = Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta);
  // The fraction converges quickly only on one side of the mean.
  return x < (a + 1) / (a + b + 2)
    ? (front * betaFraction(x, a, b)) / a
    : 1 - (front * betaFraction(1 - x, b, a)) / b;
}

export function betaQuantile(probability: number, a: number, b: number): number {
  let [low, high] = [0, 1];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (low + high) / 2;
    if (betaCdf(middle, a, b) < probability) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
