import { mean } from 'simple-statistics';
import { seededRandom } from '../../core/random.ts';
import { betaCdf } from './beta.ts';

const TOLERANCE = 1e-12;
/** Ten values have 3,628,800 orders. */
const MOST_FOR_EXACT = 10;
const SAMPLED_ORDERS = 100_000;

/** Ranks from 1. Values that differ only by rounding error tie, and share the mean rank. */
export const midRanks = (values: number[]): number[] =>
  values.map((value) => {
    const below = values.filter((other) => other < value - TOLERANCE).length;
    const notAbove = values.filter((other) => other <= value + TOLERANCE).length;
    return (below + 1 + notAbove) / 2;
  });

const dot = (a: number[], b: number[]): number =>
  a.reduce((sum, value, index) => sum + value * (b[index] as number), 0);

function centredRanks(values: number[]): number[] {
  const ranks = midRanks(values);
  return ranks.map((rank) => rank - mean(ranks));
}

/** Pearson's correlation of centred values; null if either does not vary. */
function correlation(a: number[], b: number[]): number | null {
  const [spreadA, spreadB] = [dot(a, a), dot(b, b)];
  if (spreadA < TOLERANCE || spreadB < TOLERANCE) return null;
  return Math.max(-1, Math.min(1, dot(a, b) / Math.sqrt(spreadA * spreadB)));
}

export const spearman = (x: number[], y: number[]): number | null =>
  correlation(centredRanks(x), centredRanks(y));

export interface SpearmanTest {
  rho: number;
  /** `sampled` when there are too many orders to try them all. */
  method: 'exact' | 'sampled';
  permutations: number;
  /** Orders at least as extreme, in the direction observed and in either. */
  oneSidedCount: number;
  twoSidedCount: number;
  pOneSided: number;
  pTwoSided: number;
}

type Swap = (first: number, second: number) => void;

/** Heap's method: each order is one swap from the last. */
function eachOrder(size: number, swap: Swap, visit: () => void): void {
  if (size <= 1) {
    visit();
    return;
  }
  for (let turn = 0; turn < size - 1; turn++) {
    eachOrder(size - 1, swap, visit);
    swap(size % 2 === 0 ? turn : 0, size - 1);
  }
  eachOrder(size - 1, swap, visit);
}

function sampledOrders(size: number, swap: Swap, visit: () => void, seed: number): void {
  const random = seededRandom('spearman', seed);
  for (let draw = 0; draw < SAMPLED_ORDERS; draw++) {
    for (let last = size - 1; last > 0; last--) swap(last, Math.floor(random() * (last + 1)));
    visit();
  }
}

/** Spearman's rho with its permutation p. Null if either side does not vary. */
export function spearmanTest(x: number[], y: number[], seed = 0): SpearmanTest | null {
  const [fixed, moving] = [centredRanks(x), centredRanks(y)];
  const rho = correlation(fixed, moving);
  if (rho === null) return null;

  // Centred mid-ranks are multiples of a half, so these sums are exact and need no tolerance.
  const observed = dot(fixed, moving);
  let sum = observed;
  const swap: Swap = (first, second) => {
    const one = moving[first] as number;
    const other = moving[second] as number;
    sum += ((fixed[first] as number) - (fixed[second] as number)) * (other - one);
    moving[first] = other;
    moving[second] = one;
  };
  const counts = { permutations: 0, oneSidedCount: 0, twoSidedCount: 0 };
  const visit = (): void => {
    counts.permutations += 1;
    if (observed < 0 ? sum <= observed : sum >= observed) counts.oneSidedCount += 1;
    if (Math.abs(sum) >= Math.abs(observed)) counts.twoSidedCount += 1;
  };

  const isExact = x.length <= MOST_FOR_EXACT;
  if (isExact) eachOrder(x.length, swap, visit);
  else sampledOrders(x.length, swap, visit, seed);
  // A sample counts the observed order too, so that its p is never 0.
  const own = isExact ? 0 : 1;
  return {
    rho,
    method: isExact ? 'exact' : 'sampled',
    ...counts,
    pOneSided: (counts.oneSidedCount + own) / (counts.permutations + own),
    pTwoSided: (counts.twoSidedCount + own) / (counts.permutations + own),
  };
}

/** A correlation's two-sided p under Student's t. */
const correlationP = (rho: number, df: number): number => betaCdf(1 - rho ** 2, df / 2, 0.5);

export interface PartialSpearman {
  rho: number;
  df: number;
  /** From Student's t, so only approximate. */
  pTwoSided: number;
}

/** Correlates what is left of two sets of ranks once a third's are regressed out. */
export function partialSpearman(x: number[], y: number[], given: number[]): PartialSpearman | null {
  const control = centredRanks(given);
  const residuals = (values: number[]): number[] => {
    const ranks = centredRanks(values);
    const slope = dot(ranks, control) / (dot(control, control) || 1);
    return ranks.map((rank, index) => rank - slope * (control[index] as number));
  };
  const df = x.length - 3;
  const rho = correlation(residuals(x), residuals(y));
  return rho === null || df < 1 ? null : { rho, df, pTwoSided: correlationP(rho, df) };
}
